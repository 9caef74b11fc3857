"""The C++ process that makes weft's side of every call."""

import argparse
import atexit
import functools
import os
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tests.conformance.harness import wire
from tests.conformance.harness.call import Call


class Parameter(NamedTuple):
    name: str
    takes_arrays: bool
    keyword_only: bool
    required: bool
    default: Any


@dataclass(frozen=True)
class Function:
    """A row of the registry."""

    name: str
    parameters: list[Parameter]

    def named(self, call: Call) -> dict[str, Any]:
        """The arguments of `call`, each under its parameter's name."""
        names = (parameter.name for parameter in self.parameters)
        return dict(zip(names, call.args, strict=False)) | call.kwargs


@dataclass(frozen=True)
class Raised:
    """The outcome of a call that raised an error, of a class that weft has."""

    error: str
    message: str


class Runner:
    def __init__(self, program: Path, device: str) -> None:
        self.on_gpu = device != "CPU"
        self.can_wait = device != "WebGPU"
        self._command = [str(program), device]
        self._start()
        atexit.register(lambda: self._process.communicate())

    def _start(self) -> None:
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.functions = {
            name: Function(name, [Parameter(*fields) for fields in parameters])
            for name, parameters in wire.decode(self._process.stdout)
        }

    @functools.cached_property
    def has_float64(self) -> bool:
        return not self.on_gpu or not isinstance(self.call("ones", Call((1,), {})), Raised)

    def call(self, name: str, call: Call, precision: str = "numpy") -> Any:
        """Returns the result, or Raised. A crash fails this call alone."""
        request = b"".join(wire.encode([name, precision, call.args, call.kwargs]))
        try:
            self._process.stdin.write(struct.pack("q", len(request)) + request)
            self._process.stdin.flush()
            error, content = wire.decode(self._process.stdout)
        except (EOFError, BrokenPipeError):
            self._process.communicate()
            error, content = "UnexpectedError", f"crashed with status {self._process.returncode}"
            self._start()
        return Raised(error, content) if error else content


@functools.cache
def options() -> argparse.Namespace:
    """Those of the test in progress. The runner is by default `x_runner` for `x_test.py`."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--device", default="CPU")
    parser.add_argument("--runner", default=sys.argv[0].removesuffix("test.py") + "runner")
    parser.add_argument("--one-in", type=int, default=1, help="thins the sample of cases")
    return parser.parse_args()


@functools.cache
def runner() -> Runner:
    return Runner(Path(os.environ["PYTHONPATH"], options().runner), options().device)
