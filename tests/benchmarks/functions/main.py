"""Times every function that is not a view beside NumPy, and prints a Markdown table."""

import argparse
import os
import statistics
import sys
from collections.abc import Iterator

import numpy as np

from tests.benchmarks.functions.measure import Costs, Timer
from tests.benchmarks.functions.workloads import WORKLOADS, Data

MEGA = 2**20
LINALG_SIDES = (64, 256, 1024)
WORST = 20


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def header(sizes: list[str]) -> Iterator[str]:
    yield "function"
    for size in sizes:
        yield from (f"weft, {size}", "NumPy", "speed-up", "weft MiB", "NumPy MiB")
    if len(sizes) > 1:
        yield from ("weft's growth", "NumPy's")


def cells(row: list[Costs]) -> Iterator[str]:
    for costs in row:
        yield from (figure(cost.seconds * 1e6) for cost in costs)
        yield f"{costs.speedup:.2f}"
        yield from (f"{cost.peak_bytes / MEGA:.1f}" for cost in costs)
    if len(row) > 1:
        for first, last in zip(row[0], row[-1], strict=True):
            yield figure(last.seconds / first.seconds)


def print_summary(size: str, speedups: dict[str, float]) -> None:
    worst = sorted(speedups, key=speedups.__getitem__)[:WORST]
    print(f"\nAt {size} the median speed-up is {statistics.median(speedups.values()):.2f}.")
    print("The worst:", ", ".join(f"{label} {speedups[label]:.2f}" for label in worst))


def unpin_openblas() -> None:
    """Starts afresh without the variables that would pin NumPy's kernels. weft reads neither."""
    pins = [os.environ.pop(pin, None) for pin in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")]
    if any(pins):
        os.execv(sys.executable, sys.orig_argv)


def main() -> None:
    unpin_openblas()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these functions alone")
    parser.add_argument(
        "--scale", nargs="+", type=float, default=[1, 10], help="sizes, in 2^20 elements"
    )
    parser.add_argument("--linalg", action="store_true", help="linalg instead, on square matrices")
    arguments = parser.parse_args()

    timer = Timer()
    name_of = {label: label.split()[0] for label in sorted(WORKLOADS)}
    if missing := sorted({*timer.functions} - {*name_of.values()}):
        sys.exit(f"These functions have no workload: {', '.join(missing)}")
    names = [name for name in timer.functions if name.startswith("linalg.") == arguments.linalg]
    if unknown := sorted({*(arguments.only or ())} - {*names}):
        parser.error(f"not among the functions to time: {', '.join(unknown)}")

    if arguments.linalg:
        sizes = {f"{side} x {side}": Data(side * side) for side in LINALG_SIDES}
    else:
        sizes = {f"{scale:g}M": Data(int(scale * MEGA)) for scale in arguments.scale}
    print_row(*(titles := list(header(list(sizes)))))
    print_row("---", *["--:"] * (len(titles) - 1))
    rows = {}
    for label, name in name_of.items():
        if name in (arguments.only or names):
            rows[label] = [timer.measure(name, WORKLOADS[label], data) for data in sizes.values()]
            print_row(label, *cells(rows[label]))

    print(f"\nLeast microseconds, and peak memory beyond the inputs; NumPy {np.__version__}.")
    for column, size in enumerate(sizes):
        print_summary(size, {label: row[column].speedup for label, row in rows.items()})


if __name__ == "__main__":
    main()
