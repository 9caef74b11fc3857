"""Runs a peer in a process of its own, so that its crash or endless compilation costs one row."""

import contextlib
import gc
import multiprocessing
import os
import signal
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from tests.benchmarks.card.outcome import Failure, Measurement
from tests.benchmarks.card.twin import Framework, measure

PEERS = ["PyTorch", "torch.compile", "JAX"]
SECONDS_TO_START = 300


def start_framework(peer: str, device: str) -> Framework:
    """The imports are here because any peer may be missing."""
    if peer == "JAX":
        from tests.benchmarks.card.jax_peer import Jax

        return Jax(device)
    from tests.benchmarks.card.pytorch_peer import PyTorch

    return PyTorch(device, compiles=peer == "torch.compile")


def serve(peer: str, device: str, parent: Connection) -> None:
    """Sends the peer's description, and then answers each request. A Failure is its last word."""
    os.setsid()  # So that its compilers can be ended with it.
    try:
        framework = start_framework(peer, device)
        parent.send(framework.description)
        while True:
            measurement = measure(framework, *parent.recv())
            gc.collect()
            framework.release()
            parent.send(measurement)
    except EOFError:
        return
    except Failure as failure:
        parent.send(failure)
    except Exception as error:
        parent.send(Failure("failed", f"{type(error).__name__}: {error}".strip()))


class PeerProcess:
    """It starts at its first row, and again after a failure, which may have spoilt the device."""

    def __init__(self, name: str, device: str) -> None:
        self.name = name
        self.description: str | None = None  # Once it has started.
        self._device = device
        self._running: tuple[BaseProcess, Connection] | None = None
        self._missing: Failure | None = None

    def measure(self, record: Path, seconds_per_repeat: float, timeout: float) -> Measurement:
        if self._missing:
            raise self._missing
        process, child = self._running or self._start()
        # If it has ended meanwhile, the lack of an answer says how.
        with contextlib.suppress(ConnectionError):
            child.send((record, seconds_per_repeat))
        measurement: Measurement = self._receive(process, child, timeout)
        return measurement

    def close(self) -> None:
        if self._running:
            process, child = self._running
            self._running = None
            assert process.pid
            process.kill()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.join()
            child.close()

    def _start(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("spawn")
        child, parent = context.Pipe()
        process = context.Process(target=serve, args=(self.name, self._device, parent))
        process.start()
        parent.close()
        self._running = process, child
        try:
            self.description = self._receive(process, child, SECONDS_TO_START)
        except Failure as failure:
            self._missing = Failure("missing", f"it cannot run on {self._device}: {failure.reason}")
            raise self._missing from None
        return process, child

    def _receive(self, process: BaseProcess, child: Connection, timeout: float) -> Any:
        try:
            if child.poll(timeout):
                answer = child.recv()
            else:
                answer = Failure("timed out", f"it gave no answer in {timeout:g} s")
        except (EOFError, ConnectionError):
            process.join(timeout)
            answer = Failure("failed", f"its process ended with status {process.exitcode}")
        if isinstance(answer, Failure):
            self.close()
            raise answer
        return answer
