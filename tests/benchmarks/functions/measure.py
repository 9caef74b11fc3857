"""Measures one call in weft and in NumPy, and checks that the results agree."""

import functools
import subprocess
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tests.benchmarks.functions.workloads import Data, Workload
from tests.conformance.harness import wire
from tests.conformance.harness.call import leaves

# After a first call, each side repeats it at least this often and for at least this long.
REPEATS = 3
SECONDS = 0.02
# Of the largest value. NumPy's running sums of millions of floats are no more exact.
TOLERANCE = 2e-3


class Cost(NamedTuple):
    seconds: float  # The least of the repeats.
    peak_bytes: int  # Beyond the inputs.


class Costs(NamedTuple):
    weft: Cost
    numpy: Cost

    @property
    def speedup(self) -> float:
        return self.numpy.seconds / self.weft.seconds


class Timer:
    """The C++ process that makes weft's side of every call."""

    def __init__(self) -> None:
        program = Path(__file__).with_name("timer")
        self._process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.functions: list[str] = wire.decode(self._process.stdout)
        self._generator = self._ask("js.Generator", [1], {}, 0, 0)[0]

    def _ask(self, *request: Any) -> Any:
        self._process.stdin.writelines(wire.encode(list(request)))
        self._process.stdin.flush()
        return wire.decode(self._process.stdout)

    def measure(self, name: str, workload: Workload, data: Data) -> Costs:
        call = workload.make(data)
        args = [self._generator, *call.args] if name.startswith("Generator.") else call.args
        ours, *cost = self._ask(name, args, call.kwargs, REPEATS, SECONDS)

        work = functools.partial(workload.numpy, *call.args, **call.kwargs)
        theirs, peak_bytes = traced(work)
        check_agreement(name, workload.compared(ours), workload.compared(theirs))
        return Costs(Cost(*cost), Cost(least_seconds(work), peak_bytes))


def traced(work: Callable[[], Any]) -> tuple[Any, int]:
    tracemalloc.start()
    result = work()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return result, peak_bytes


def least_seconds(work: Callable[[], Any]) -> float:
    times: list[float] = []
    deadline = time.perf_counter() + SECONDS
    while (start := time.perf_counter()) < deadline or len(times) < REPEATS:
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def check_agreement(name: str, ours: Any, theirs: Any) -> None:
    for got, want in zip(leaves(ours), leaves(theirs), strict=True):
        got, want = np.asarray(got), np.asarray(want)
        if (got.dtype, got.shape) != (want.dtype, want.shape):
            raise ValueError(f"{name} gives {got.dtype}{got.shape}, not {want.dtype}{want.shape}")
        if np.array_equal(got, want):
            continue
        if (
            want.dtype.kind not in "fc"
            or not np.abs(got - want).max() <= TOLERANCE * np.abs(want).max()
        ):
            raise ValueError(f"{name} gives {got}, not {want}")
