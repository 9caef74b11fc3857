"""Times one row in one peer, after checking that it agrees with weft.

Usage: peer.py PEER DIR/ROW.npz VARIANT. Prints the peer's version and the median time, as JSON.
"""

import functools
import json
import statistics
import sys
import timeit
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from tests.benchmarks.training import TRAINING, Prepared
from tests.benchmarks.workloads import PRODUCTS, WORKLOADS

REPEATS = 7
SECONDS_PER_REPEAT = 0.1
# Of the largest value. Sums of 16M floats in different orders agree no better.
TOLERANCE = 1e-3


def prepare_numpy(work: Callable[..., Any], inputs: list[Any]) -> Prepared:
    return np.__version__, functools.partial(work, np, *inputs)


def prepare_pytorch(work: Callable[..., Any], inputs: list[Any]) -> Prepared:
    import torch

    spellings = {
        "ascontiguousarray": torch.Tensor.contiguous,
        "sort": lambda x: torch.sort(x).values,
    }
    xp = SimpleNamespace(**vars(torch) | spellings)
    return torch.__version__, functools.partial(work, xp, *map(torch.tensor, inputs))


def prepare_jax(work: Callable[..., Any], inputs: list[Any]) -> Prepared:
    import jax

    jax.config.update("jax_enable_x64", inputs[0].dtype == np.float64)
    xp = SimpleNamespace(**vars(jax.numpy) | {"ascontiguousarray": jax.numpy.copy})
    compiled = jax.jit(functools.partial(work, xp))
    arrays = [jax.numpy.array(array) for array in inputs]
    return jax.__version__, lambda: compiled(*arrays).block_until_ready()


PEERS = {"NumPy": prepare_numpy, "PyTorch": prepare_pytorch, "JAX": prepare_jax}


def median_seconds(call: Callable[[], Any]) -> float:
    timer = timeit.Timer(call)
    count = 1
    while timer.timeit(count) < SECONDS_PER_REPEAT:
        count *= 2
    return statistics.median(timer.repeat(REPEATS, count)) / count


def check_agreement(theirs: np.ndarray, ours: np.ndarray) -> None:
    slack = TOLERANCE * np.abs(ours).max() if ours.dtype.kind == "f" else 0
    np.testing.assert_allclose(theirs, ours, rtol=0, atol=slack)


def on_strided_views(work: Callable[..., Any]) -> Callable[..., Any]:
    return lambda xp, *inputs: work(xp, *(x[..., ::2] for x in inputs))


def traced_peak(call: Callable[[], Any]) -> int:
    """The most bytes that one call holds. Of the peers, only NumPy tells Python of its arrays."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main(peer: str, record: Path, variant: str) -> None:
    *inputs, expected = np.load(record).values()
    if record.stem in TRAINING:
        version, call = TRAINING[record.stem][peer](*inputs)
    else:
        work = (WORKLOADS | PRODUCTS)[record.stem].work
        version, call = PEERS[peer](
            on_strided_views(work) if variant == "strided" else work, inputs
        )
    check_agreement(np.asarray(call()), expected)
    report = {"version": version, "microseconds": median_seconds(call) * 1e6}
    if peer == "NumPy":
        report["peak_bytes"] = traced_peak(call)
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
