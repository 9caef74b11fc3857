"""Runs the CPU benchmark beside the peers, on the same data, and prints a Markdown table."""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tests.benchmarks.peer import PEERS, REPEATS, SECONDS_PER_REPEAT
from tests.benchmarks.training import TRAINING
from tests.benchmarks.workloads import PRODUCTS, WORKLOADS

HERE = Path(__file__).parent
ROWS = [*WORKLOADS, *PRODUCTS, *TRAINING]
RIVALS = ["Eigen", "xtensor"]  # Shown, but not among the peers that "the best" is one of.
VARIANTS = ["less_one", "prime", "tall", "wide", "float64", "strided"]

Report = dict[str, Any]


def output_of(*command: str | Path, unset: tuple[str, ...] = ()) -> Any:
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    return json.loads(subprocess.check_output(command, env=environment) or "null")


def time_weft(
    name: str, folder: Path, program: Path = HERE / "cpu", variant: str = "plain"
) -> Report | None:
    """None if the row has no such variant. Of a benchmark with several forms, the fastest."""
    report = output_of(
        program,
        f"--benchmark_filter=^{name}/",
        f"--benchmark_repetitions={REPEATS}",
        f"--benchmark_min_time={SECONDS_PER_REPEAT}s",
        "--benchmark_format=json",
        f"--save={folder}",
        f"--variant={variant}",
    )
    if report is None:
        return None
    medians = (run for run in report["benchmarks"] if run.get("aggregate_name") == "median")
    median = min(medians, key=lambda run: run["real_time"])
    return report["context"] | median | {"microseconds": median["real_time"]}


def time_peer(peer: str, record: Path, variant: str) -> Report | None:
    """None if the peer cannot express the row."""
    if peer in RIVALS:
        return output_of(HERE / "rivals" / peer.lower(), record)
    if record.stem in TRAINING and peer not in TRAINING[record.stem]:
        return None
    # NumPy has an environment of its own, with OpenBLAS, whose kernels these variables would pin.
    if peer == "NumPy":
        pins = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
        return output_of(HERE / "numpy_peer", peer, record, variant, unset=pins)
    return output_of(HERE / "framework_peer", peer, record, variant)


def measure(name: str, peers: list[str], variant: str = "plain") -> dict[str, Report]:
    with tempfile.TemporaryDirectory() as folder:
        ours = time_weft(name, Path(folder), variant=variant)
        if ours is None:
            return {}
        theirs = {peer: time_peer(peer, Path(folder, f"{name}.npz"), variant) for peer in peers}
    return {"weft": ours} | {peer: report for peer, report in theirs.items() if report}


def over_the_best(reports: dict[str, Report]) -> float | None:
    times = [report["microseconds"] for peer, report in reports.items() if peer in PEERS]
    return min(times) / reports["weft"]["microseconds"] if times else None


def share_of_limit(name: str, microseconds: float) -> str:
    workload = (WORKLOADS | PRODUCTS).get(name)
    limit = workload and workload.limit and time_weft(workload.limit, Path())
    return f"{limit['microseconds'] / microseconds:.0%}" if limit else ""


def figure(microseconds: float) -> str:
    return f"{microseconds:,.0f}" if microseconds >= 100 else f"{microseconds:.3g}"


def ratio(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print_row("---", *["--:"] * (len(cells) - 1))


def print_times(rows: list[str], peers: list[str]) -> None:
    print_header("row", "weft", *peers, "over the best", "of the limit", "MB", "NumPy's MB")
    ratios = []
    latest: dict[str, Report] = {}
    for name in rows:
        reports = measure(name, peers)
        latest |= reports
        times = [
            figure(reports[who]["microseconds"]) if who in reports else ""
            for who in ["weft", *peers]
        ]
        sizes = [
            f"{reports[who]['peak_bytes'] / 1e6:.1f}" if who in reports else ""
            for who in ["weft", "NumPy"]
        ]
        best = over_the_best(reports)
        print_row(
            name, *times, ratio(best), share_of_limit(name, reports["weft"]["microseconds"]), *sizes
        )
        if best and name in WORKLOADS:
            ratios.append(best)

    ours = latest.pop("weft")
    setting = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    setting += [ours["weft_simd"], f"{ours['weft_threads']} threads"]
    setting += [f"{peer} {report['version']}" for peer, report in latest.items()]
    print(f"\nMedian microseconds; {', '.join(setting)}.")
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"Geometric mean over the best peer, of {len(ratios)} workloads: {mean:.2f}.")


def print_variants(rows: list[str], peers: list[str], variants: list[str]) -> None:
    print_header("row", *variants)
    for name in rows:
        print_row(name, *(ratio(over_the_best(measure(name, peers, each))) for each in variants))
    print("\nSpeed-up over the best peer.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--peers", nargs="+", choices=[*PEERS, *RIVALS], default=[*PEERS, *RIVALS])
    parser.add_argument(
        "--variants", nargs="*", choices=VARIANTS, help="awkward inputs; by default, all"
    )
    arguments = parser.parse_args()
    if arguments.variants is None:
        print_times(arguments.rows, arguments.peers)
    else:
        rows = [name for name in arguments.rows if name in WORKLOADS]
        peers = [peer for peer in arguments.peers if peer in PEERS]
        print_variants(rows, peers, arguments.variants or VARIANTS)


if __name__ == "__main__":
    main()
