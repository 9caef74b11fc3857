"""Measures the twins of one peer, after checking that they agree with weft.

Usage: peer.py PEER time|memory. It is asked and answers as tests/benchmarks/peer.py does.
Measuring memory slows the allocator, so it takes a process of its own.
"""

import ctypes
import functools
import importlib
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from tests.benchmarks.peer import serve, timed_turns
from tests.benchmarks.programs.record import check_results, inputs_of

SECONDS_PER_REPEAT = 0.02
M_MMAP_THRESHOLD = -3  # From malloc.h.


def peak_without_files() -> int:
    kilobytes = dict(re.findall(r"(\w+):\s*(\d+) kB", Path("/proc/self/status").read_text()))
    return 1024 * (int(kilobytes["VmHWM"]) - int(kilobytes["RssFile"]))


def resident_growth(call: Callable[[], Any]) -> int:
    """The most bytes by which `call` grows the process, as resident.h measures weft."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Lowers VmHWM to what is resident now.
    start = peak_without_files()
    call()
    return max(peak_without_files() - start, 0)


def checked_call(twins: ModuleType, record: Path) -> tuple[Callable[[], Any], float]:
    """The call, and the microseconds that it took the first time."""
    call = twins.bind(getattr(twins, record.stem), inputs_of(record))
    start = time.perf_counter()
    results = call()
    first_call = (time.perf_counter() - start) * 1e6
    check_results(results, record)
    return call, first_call


def time_turns(twins: ModuleType, record: Path, _variant: str) -> Iterator[dict[str, Any]]:
    call, first_call = checked_call(twins, record)
    for times in timed_turns(call, SECONDS_PER_REPEAT):
        yield {"version": twins.VERSION, "first_call": first_call, "times": times}


def memory_turns(twins: ModuleType, record: Path, _variant: str) -> Iterator[dict[str, Any]]:
    """Of calls after the first, so that a compiler's memory does not count."""
    call, _ = checked_call(twins, record)
    while True:
        time.sleep(0.01)  # JAX frees its temporaries on another thread.
        yield {"resident_bytes": resident_growth(call)}


def main(peer: str, quantity: str) -> None:
    if quantity == "memory":
        # Unmaps each freed array. A thread's arena would keep it, and using it again would be free.
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 1 << 16)
    twins = importlib.import_module(f"tests.benchmarks.programs.{peer.lower()}_twins")
    serve(functools.partial({"time": time_turns, "memory": memory_turns}[quantity], twins))


if __name__ == "__main__":
    main(*sys.argv[1:])
