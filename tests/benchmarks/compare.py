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
from tests.benchmarks.workloads import WORKLOADS

HERE = Path(__file__).parent


def output_of(*command: str | Path, unset: tuple[str, ...] = ()) -> Any:
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    return json.loads(subprocess.check_output(command, env=environment))


def time_weft(name: str, folder: Path) -> tuple[float, dict[str, str]]:
    report = output_of(
        HERE / "cpu",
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
    parser.add_argument("--rows", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    arguments = parser.parse_args()
    peers = arguments.peers

    header = ["row", "weft", *peers, f"over {peers[0]}", "over the best", "of the limit"]
    print_row(*header)
    print_row("---", *["--:"] * (len(header) - 1))
    ratios = []
    for name in arguments.rows:
        with tempfile.TemporaryDirectory() as folder:
            ours, context = time_weft(name, Path(folder))
            limit = WORKLOADS[name].limit
            share = f"{time_weft(limit, Path(folder))[0] / ours:.0%}" if limit else ""
            reports = [time_peer(peer, Path(folder, f"{name}.npz")) for peer in peers]
        theirs = [report["microseconds"] for report in reports]
        ratios.append(min(theirs) / ours)
        speedups = f"{theirs[0] / ours:.2f}", f"{ratios[-1]:.2f}"
        print_row(name, *map(figure, [ours, *theirs]), *speedups, share)

    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    versions = [f"{peer} {report['version']}" for peer, report in zip(peers, reports, strict=True)]
    setting = [*processor, context["weft_simd"], f"{context['weft_threads']} threads", *versions]
    print(f"\nMedian microseconds; {', '.join(setting)}.")
    print(f"Geometric mean over the best peer: {statistics.geometric_mean(ratios):.2f}.")


if __name__ == "__main__":
    main()
