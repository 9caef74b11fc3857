"""What a peer makes of a row or a program, and how that is checked and timed."""

import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from tests.benchmarks.card.outcome import Measurement, check_record
from tests.benchmarks.peer import repeat_turns


class Twin(NamedTuple):
    """The work of one record, bound to inputs on the device."""

    queue: Callable[[], Sequence[Any]]  # Starts a call, and returns its results.
    peak_bytes: Callable[
        [], int | None
    ]  # Of a call, besides the inputs; None if nothing counts it.


class Framework(Protocol):
    """A peer on one device. Making one fails unless it can compute there."""

    description: str

    def twin_of(self, record: Path) -> Twin: ...

    def wait(self, results: Sequence[Any]) -> None: ...

    def to_numpy(self, result: Any) -> np.ndarray:
        """As weft saves it: bfloat16 becomes float32."""

    def release(self) -> None:
        """Drops what finished twins have left on the device and in the compiler."""


def measure(framework: Framework, record: Path, seconds_per_repeat: float) -> Measurement:
    """Raises a Failure, and times nothing more, unless the first call agrees with `record`."""
    twin = framework.twin_of(record)

    def queued(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count - 1):
            twin.queue()
        framework.wait(twin.queue())
        return time.perf_counter() - start

    def waited(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            framework.wait(twin.queue())
        return time.perf_counter() - start

    start = time.perf_counter()
    results = twin.queue()
    framework.wait(results)
    first_call = (time.perf_counter() - start) * 1e6
    check_record([framework.to_numpy(result) for result in results], record)
    waited(1)  # A second call may compile again.
    turns = partial(repeat_turns, seconds_per_repeat=seconds_per_repeat)
    return Measurement(
        queued=statistics.median(next(turns(queued))),
        waited=statistics.median(next(turns(waited))),
        first_call=first_call,
        peak_bytes=twin.peak_bytes(),
    )
