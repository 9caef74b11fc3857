"""Times rows in one peer, after checking that it agrees with weft.

Usage: peer.py PEER. Each line of input is ["DIR/ROW.npz", VARIANT], and is answered with the peer's
version and the times of a few repeats, as JSON.
"""

import functools
import itertools
import json
import math
import sys
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from tests.benchmarks.training import TRAINING, Prepared
from tests.benchmarks.workloads import PRODUCTS, WORKLOADS

REPEATS = 7  # Where nobody takes turns.
REPEATS_PER_TURN = 3
SECONDS_PER_REPEAT = 0.1
# Of the largest value. Sums of 16M floats in different orders agree no better.
TOLERANCE = 1e-3


def prepare_numpy(work: Callable[..., Any], inputs: list[Any]) -> Prepared:
    return np.__version__, functools.partial(work, np, *inputs)


def pytorch_namespace() -> SimpleNamespace:
    """PyTorch, with the names that workloads.py uses."""
    import torch

    spellings = {
        "ascontiguousarray": torch.Tensor.contiguous,
        "layer_norm": lambda x: torch.nn.functional.layer_norm(x, x.shape[-1:]),
        "sort": lambda x: torch.sort(x).values,
    }
    return SimpleNamespace(**vars(torch) | spellings)


def jax_namespace() -> SimpleNamespace:
    """JAX, with the names that workloads.py uses."""
    import jax

    spellings = {
        "ascontiguousarray": jax.numpy.copy,
        "layer_norm": functools.partial(jax.nn.standardize, epsilon=1e-5),
    }
    return SimpleNamespace(**vars(jax.numpy) | spellings)


def prepare_pytorch(work: Callable[..., Any], inputs: list[Any]) -> Prepared:
    import torch

    tensors = map(torch.tensor, inputs)
    return torch.__version__, functools.partial(work, pytorch_namespace(), *tensors)


def prepare_jax(work: Callable[..., Any], inputs: list[Any]) -> Prepared:
    import jax

    compiled = jax.jit(functools.partial(work, jax_namespace()))
    arrays = [jax.numpy.array(array) for array in inputs]
    return jax.__version__, lambda: compiled(*arrays).block_until_ready()


PEERS = {"NumPy": prepare_numpy, "PyTorch": prepare_pytorch, "JAX": prepare_jax}


def check_agreement(theirs: np.ndarray, ours: np.ndarray, tolerance: float = TOLERANCE) -> None:
    slack = tolerance * np.abs(ours).max() if ours.dtype.kind in "fc" else 0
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


def repeat_turns(
    seconds_for: Callable[[int], float], seconds_per_repeat: float
) -> Iterator[list[float]]:
    """For each turn, a call's microseconds in each repeat. `seconds_for` times that many calls."""
    count = 1
    while (seconds := seconds_for(count)) < seconds_per_repeat / 4:
        count *= 2
    count = math.ceil(count * seconds_per_repeat / seconds)
    while True:
        yield [seconds_for(count) / count * 1e6 for _ in range(REPEATS_PER_TURN)]


def timed_turns(call: Callable[[], Any], seconds_per_repeat: float) -> Iterator[list[float]]:
    return repeat_turns(timeit.Timer(call).timeit, seconds_per_repeat)


def turns(peer: str, record: Path, variant: str) -> Iterator[dict[str, Any]]:
    *inputs, expected = np.load(record).values()
    if peer == "JAX":
        import jax

        jax.config.update("jax_enable_x64", inputs[0].dtype == np.float64)
    if record.stem in TRAINING:
        version, call = TRAINING[record.stem][peer](*inputs)
    else:
        work = (WORKLOADS | PRODUCTS)[record.stem].work
        version, call = PEERS[peer](
            on_strided_views(work) if variant == "strided" else work, inputs
        )
    check_agreement(np.asarray(call()), expected)
    facts = {"version": version, "peak_bytes": traced_peak(call) if peer == "NumPy" else None}
    for times in timed_turns(call, SECONDS_PER_REPEAT):
        yield facts | {"times": times}


def serve(turns_of: Callable[[Path, str], Iterator[dict[str, Any]]]) -> None:
    """Answers each line of input with the next turn on that record and variant."""
    for (record, variant), requests in itertools.groupby(map(json.loads, sys.stdin)):
        for _, report in zip(requests, turns_of(Path(record), variant), strict=False):
            print(json.dumps(report), flush=True)


if __name__ == "__main__":
    serve(functools.partial(turns, sys.argv[1]))
