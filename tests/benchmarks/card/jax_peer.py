"""The rows and programs in jitted JAX."""

import os
from collections.abc import Sequence
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from tests.benchmarks.card.outcome import is_row, row_dtype
from tests.benchmarks.card.twin import Twin
from tests.benchmarks.jitted import Jitted
from tests.benchmarks.peer import jax_namespace
from tests.benchmarks.programs import jax_twins
from tests.benchmarks.programs.record import inputs_of
from tests.benchmarks.training import jax_trainer
from tests.benchmarks.workloads import GPU_WORKLOADS


class Jax:
    def __init__(self, device: str) -> None:
        # Otherwise JAX takes three quarters of the card, which weft and PyTorch need too.
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        if device == "cpu":
            jax.config.update("jax_platforms", "cpu")
        # JAX prefers a card. Where it finds none this raises, rather than fall back to the CPU.
        chosen = jax.devices(device)[0]
        self.description = f"{jax.__version__} on {chosen.device_kind}"
        # Starts the device and the compiler, which no row's first call should pay for.
        probe = jnp.ones(2) + 1
        self.wait([probe])
        if probe.devices() != {chosen}:
            raise RuntimeError(f"it computes on {probe.devices()} instead of {chosen}")

    def twin_of(self, record: Path) -> Twin:
        inputs, dtype = inputs_of(record), row_dtype(record)
        # No TF32. Products of 16-bit floats keep their usual kernels.
        jax.config.update("jax_default_matmul_precision", "highest" if dtype == "float32" else None)
        if not is_row(record):
            jitted = jax_twins.jitted(getattr(jax_twins, record.stem), inputs)
        elif record.stem == "train_step":
            trainer = jax_trainer(*inputs)
            return Twin(lambda: trainer.queue()[1:], trainer.peak_bytes)
        else:
            work, xp = GPU_WORKLOADS[record.stem].work, jax_namespace()
            jitted = Jitted(lambda *x: (work(xp, *x),), [jnp.array(x, dtype) for x in inputs])
        return Twin(jitted.queue, jitted.peak_bytes)

    def wait(self, results: Sequence[Array]) -> None:
        for result in results:
            result.block_until_ready()

    def to_numpy(self, result: Array) -> np.ndarray:
        return np.asarray(result, np.float32 if result.dtype == jnp.bfloat16 else None)

    def release(self) -> None:
        jax.clear_caches()
