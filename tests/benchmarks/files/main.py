"""Times files, tables and summaries beside NumPy, on the same data, and prints a Markdown table."""

import argparse
import contextlib
import os
import statistics
import tempfile
import time
import timeit
from pathlib import Path
from typing import Any

from tests.benchmarks.compare import figure, print_row
from tests.benchmarks.contestants import output_of
from tests.benchmarks.files.rows import INPUT, ROWS
from tests.benchmarks.peer import REPEATS, SECONDS_PER_REPEAT

TIMER = Path(__file__).absolute().with_name("timer")
# A row that takes NumPy over a second is repeated only this often.
FEW_REPEATS = 3


def evict_input() -> None:
    with INPUT.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measure(name: str, parent: Path) -> tuple[list[str], Any]:
    """Returns the cells for the two times and their ratio, and weft's report."""
    with tempfile.TemporaryDirectory(dir=parent) as folder, contextlib.chdir(folder):
        work = ROWS[name].prepare()
        start = time.perf_counter()
        result = work()
        repeats = FEW_REPEATS if time.perf_counter() - start > 1 else REPEATS
        runs = output_of(
            TIMER,
            folder,
            f"--benchmark_filter=^{name}/",
            f"--benchmark_repetitions={repeats}",
            f"--benchmark_min_time={SECONDS_PER_REPEAT}s",
            "--benchmark_time_unit=ms",
            "--benchmark_format=json",
        )["benchmarks"]
        if not ROWS[name].agrees(result):
            raise ValueError(f"weft and NumPy disagree on {name}")
        theirs = 1e3 * statistics.median(timeit.repeat(work, evict_input, number=1, repeat=repeats))
    (report,) = (run for run in runs if run.get("aggregate_name") == "median")
    ours = report["real_time"]
    return [figure(ours), figure(theirs), f"{theirs / ours:.2f}"], report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--memory", type=Path, default="/dev/shm", help="on a memory file system")
    parser.add_argument("--disk", type=Path, default="/var/tmp", help="a folder on a disk")
    arguments = parser.parse_args()

    times = ["weft", "NumPy", "over NumPy"]
    header = ["row", *times, *(f"on disk: {name}" for name in times), "extra MB", "MB read"]
    print_row(*header)
    print_row("---", *["--:"] * (len(header) - 1))
    for name in arguments.rows:
        in_memory, report = measure(name, arguments.memory)
        on_disk = measure(name, arguments.disk)[0] if ROWS[name].on_disk_too else [""] * len(times)
        sizes = [f"{report[counter] / 1e6:.1f}" for counter in ("extra_bytes", "bytes_read")]
        print_row(name, *in_memory, *on_disk, *sizes)
    print("\nMedian milliseconds.")


if __name__ == "__main__":
    main()
