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
from tests.benchmarks.workloads import WORKLOADS

HERE = Path(__file__).parent
ROWS = [*WORKLOADS, *TRAINING]


def output_of(*command: str | Path, unset: tuple[str, ...] = ()) -> Any:
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    return json.loads(subprocess.check_output(command, env=environment))


def time_weft(
    name: str, folder: Path, program: Path = HERE / "cpu"
) -> tuple[float, dict[str, str]]:
    report = output_of(
        program,
        f"--benchmark_filter=^{name}/",
        f"--benchmark_repetitions={REPEATS}",
        f"--benchmark_min_time={SECONDS_PER_REPEAT}s",
        "--benchmark_format=json",
        f"--save={folder}",
    )
    (median,) = (run for run in report["benchmarks"] if run.get("aggregate_name") == "median")
    return median["real_time"], report["context"]


def time_peer(peer: str, record: Path) -> Any:
    # NumPy has an environment of its own, with OpenBLAS, whose kernels these variables would pin.
    if peer == "NumPy":
        pins = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
        return output_of(HERE / "numpy_peer", peer, record, unset=pins)
    return output_of(HERE / "framework_peer", peer, record)


def figure(microseconds: float) -> str:
    return f"{microseconds:,.0f}" if microseconds >= 100 else f"{microseconds:.3g}"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    arguments = parser.parse_args()
    peers = arguments.peers

    header = ["row", "weft", *peers, f"over {peers[0]}", "over the best", "of the limit"]
    print_row(*header)
    print_row("---", *["--:"] * (len(header) - 1))
    ratios = []
    versions = {}
    for name in arguments.rows:
        rivals = [peer for peer in peers if name in WORKLOADS or peer in TRAINING[name]]
        if not rivals:
            continue
        with tempfile.TemporaryDirectory() as folder:
            ours, context = time_weft(name, Path(folder))
            limit = WORKLOADS[name].limit if name in WORKLOADS else None
            share = f"{time_weft(limit, Path(folder))[0] / ours:.0%}" if limit else ""
            reports = {peer: time_peer(peer, Path(folder, f"{name}.npz")) for peer in rivals}
        versions |= {peer: report["version"] for peer, report in reports.items()}
        theirs = {peer: report["microseconds"] for peer, report in reports.items()}
        over_best = min(theirs.values()) / ours
        over_first = f"{theirs[peers[0]] / ours:.2f}" if peers[0] in theirs else ""
        times = [figure(theirs[peer]) if peer in theirs else "" for peer in peers]
        print_row(name, figure(ours), *times, over_first, f"{over_best:.2f}", share)
        if name in WORKLOADS:
            ratios.append(over_best)

    if versions:
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
        setting = [*processor, context["weft_simd"], f"{context['weft_threads']} threads"]
        setting += [f"{peer} {version}" for peer, version in versions.items()]
        print(f"\nMedian microseconds; {', '.join(setting)}.")
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"Geometric mean over the best peer, without the training rows: {mean:.2f}.")


if __name__ == "__main__":
    main()
