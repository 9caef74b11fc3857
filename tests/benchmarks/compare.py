"""Runs the CPU benchmark beside the peers, on the same data, and prints a Markdown table."""

import argparse
import contextlib
import statistics
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.contestants import (
    Peer,
    Report,
    Turn,
    microseconds,
    processor,
    running_peer,
    take_turns,
    time_rival,
    time_weft,
)
from tests.benchmarks.peer import PEERS
from tests.benchmarks.training import TRAINING
from tests.benchmarks.workloads import PRODUCTS, WORKLOADS

ROWS = [*WORKLOADS, *PRODUCTS, *TRAINING]
RIVALS = ["Eigen", "xtensor"]  # Shown, but not among the peers that "the best" is one of.
VARIANTS = ["less_one", "prime", "tall", "wide", "float64", "strided"]
ROUNDS = 5


def measure(
    name: str, variant: str, peers: dict[str, Peer], rivals: list[str], limit: str | None = None
) -> dict[str, Report]:
    """The reports of "weft", the "limit", and those of the others that can express the row."""
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, f"{name}.npz")
        turns: dict[str, Turn] = {"weft": partial(time_weft, name, record.parent, variant)}
        if limit:
            turns["limit"] = partial(time_weft, limit)
        for who, peer in peers.items():
            if who in TRAINING.get(name, PEERS):
                turns[who] = partial(peer, record, variant)
        reports = take_turns(turns, {"weft": partial(time_weft, name, None, variant)}, ROUNDS)
        for rival in rivals if reports else []:
            if report := time_rival(rival, record):
                reports[rival] = report
    return reports


def over_the_best(reports: dict[str, Report], who: str = "weft") -> float | None:
    times = [microseconds(report) for peer, report in reports.items() if peer in PEERS]
    return min(times) / microseconds(reports[who]) if times and who in reports else None


def figure(time: float) -> str:
    return f"{time:,.0f}" if time >= 100 else f"{time:.3g}"


def ratio(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.2f}" if value >= 0.1 else f"{value:#.2g}"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print_row("---", *["--:"] * (len(cells) - 1))


def print_times(rows: list[str], peers: dict[str, Peer], rivals: list[str]) -> None:
    others = [*peers, *rivals]
    print_header("row", "weft", *others, "over the best", "of the limit", "MB", "NumPy's MB")
    ratios = []
    latest: dict[str, Report] = {}
    for name in rows:
        workload = (WORKLOADS | PRODUCTS).get(name)
        reports = measure(name, "plain", peers, rivals, workload.limit if workload else None)
        share = ""
        if workload and (limit := reports.pop("limit", None)):
            least = microseconds(limit) * workload.limit_scale
            share = f"{least / microseconds(reports['weft']):.0%}"
        latest |= reports
        times = [
            figure(microseconds(reports[who])) if who in reports else ""
            for who in ["weft", *others]
        ]
        sizes = [
            f"{reports[who]['peak_bytes'] / 1e6:.1f}" if who in reports else ""
            for who in ["weft", "NumPy"]
        ]
        best = over_the_best(reports)
        print_row(name, *times, ratio(best), share, *sizes)
        if best and name in WORKLOADS:
            ratios.append(best)

    ours = latest.pop("weft")
    setting = [*processor(), ours["weft_simd"], f"{ours['weft_threads']} threads"]
    setting += [f"{peer} {report['version']}" for peer, report in latest.items()]
    print(f"\nMedian microseconds; {', '.join(setting)}.")
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"Geometric mean over the best peer, of {len(ratios)} workloads: {mean:.2f}.")


def print_variants(rows: list[str], peers: dict[str, Peer], variants: list[str]) -> None:
    print_header("row", *variants)
    for name in rows:
        print_row(
            name, *(ratio(over_the_best(measure(name, each, peers, []))) for each in variants)
        )
    print("\nSpeed-up over the best peer.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--peers", nargs="+", choices=[*PEERS, *RIVALS], default=[*PEERS, *RIVALS])
    parser.add_argument(
        "--variants", nargs="*", choices=VARIANTS, help="awkward inputs; by default, all"
    )
    arguments = parser.parse_args()
    with contextlib.ExitStack() as stack:
        chosen = arguments.peers
        peers = {name: stack.enter_context(running_peer(name)) for name in chosen if name in PEERS}
        if arguments.variants is None:
            print_times(arguments.rows, peers, [name for name in chosen if name in RIVALS])
        else:
            rows = [name for name in arguments.rows if name in WORKLOADS]
            print_variants(rows, peers, arguments.variants or VARIANTS)


if __name__ == "__main__":
    main()
