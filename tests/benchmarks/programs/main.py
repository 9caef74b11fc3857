"""Times whole programs, plain and under jit, beside their twins, and prints Markdown tables."""

import argparse
import contextlib
import statistics
import subprocess
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.compare import ROUNDS, figure, over_the_best, print_header, print_row, ratio
from tests.benchmarks.contestants import (
    Peer,
    Report,
    Turn,
    microseconds,
    processor,
    running_peer,
    take_turns,
    time_weft,
)
from tests.benchmarks.peer import PEERS
from tests.benchmarks.programs.peer import SECONDS_PER_REPEAT
from tests.benchmarks.programs.record import check_results, results_of

PACKAGE = Path(__file__).parent
MODES = ["plain", "jit"]
BASELINE = "baseline "  # Before a mode, it names that mode of the other build.

Ratios = dict[str, float | None]


class Twins(NamedTuple):
    """A peer's two processes."""

    time: Peer
    memory: Peer


def list_programs() -> dict[str, list[str]]:
    """The modes of each "KIND/NAME"."""
    listing = subprocess.check_output([PACKAGE / "timer", "--benchmark_list_tests"], text=True)
    modes = defaultdict(list)
    for line in listing.split():
        mode, kind, name, _ = line.split("/")
        modes[f"{kind}/{name}"].append(mode)
    return modes


def measure(
    program: str, modes: list[str], peers: dict[str, Twins], options: argparse.Namespace
) -> dict[str, Report]:
    """Every result is checked against that of weft's plain code, which goes first."""

    def time_mode(timer: Path, mode: str, folder: Path | None) -> Report | None:
        name = f"{mode}/{program}"
        return time_weft(
            name, folder, options.variant, timer, seconds_per_repeat=SECONDS_PER_REPEAT
        )

    def check_mode(who: str, timer: Path, mode: str) -> Report | None:
        report = time_mode(timer, mode, folder / who)
        try:
            if report:
                check_results(results_of(folder / who / mode / f"{program}.npz"), record)
        except AssertionError as error:
            raise SystemExit(f"{who} is wrong on {program}: {error}") from None
        return report

    builds = {"": PACKAGE / "timer"} | ({BASELINE: options.baseline} if options.baseline else {})
    ours = {build + mode: (timer, mode) for build, timer in builds.items() for mode in modes}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        record = folder / "plain" / "plain" / f"{program}.npz"
        first: dict[str, Turn] = {who: partial(check_mode, who, *ours[who]) for who in ours}
        first |= {who: partial(peer.time, record, options.variant) for who, peer in peers.items()}
        later: dict[str, Turn] = {who: partial(time_mode, *ours[who], None) for who in ours}
        reports = take_turns(first, later, options.rounds)
        for who, peer in peers.items():
            reports[who] |= peer.memory(record, options.variant)
    return reports


def speed_ups(reports: dict[str, Report]) -> Ratios:
    """By the heading of their column."""
    best = min(MODES, key=lambda m: microseconds(reports[m]))
    ratios: Ratios = {"over the best": over_the_best(reports, best)}
    for mode in MODES:
        ratios[f"{mode} over the best"] = over_the_best(reports, mode)
        if old := reports.get(BASELINE + mode):
            ratios[f"{mode} over baseline"] = microseconds(old) / microseconds(reports[mode])
    ratios["jit over plain"] = microseconds(reports["plain"]) / microseconds(reports["jit"])
    return ratios


def describe(report: Report | None) -> str:
    if not report:
        return ""
    # A buffer from weft's pool does not grow the process, and a plan is not an array.
    megabytes = max(report["resident_bytes"], report.get("peak_bytes", 0)) / 1e6
    times = (figure(time / 1e3) for time in (microseconds(report), report["first_call"]))
    return " / ".join([*times, f"{megabytes:.1f}"])


def print_means(kinds: dict[str, list[Ratios]], columns: list[str]) -> None:
    print_header("kind", "programs", *columns)
    everything = [ratios for rows in kinds.values() for ratios in rows]
    for kind, rows in (kinds | {"all": everything}).items():
        found = [[value for row in rows if (value := row.get(column))] for column in columns]
        means = [
            f"{ratio(statistics.geometric_mean(x))} ({ratio(min(x))})" if x else "" for x in found
        ]
        print_row(kind, str(len(rows)), *means)
    print("\nThe geometric mean of each speed-up, and in brackets the lowest.")


def print_tables(
    programs: dict[str, list[str]], peers: dict[str, Twins], options: argparse.Namespace
) -> None:
    columns = ["over the best", *(f"{mode} over the best" for mode in MODES)] if peers else []
    columns += [f"{mode} over baseline" for mode in MODES if options.baseline]
    columns += ["jit over plain"]
    print_header("program", *MODES, *peers, "kernels", *columns)
    kinds = defaultdict(list)
    for program, modes in programs.items():
        reports = measure(program, modes, peers, options)
        ratios = speed_ups(reports)
        kinds[program.split("/")[0]].append(ratios)
        print_row(
            program,
            *(describe(reports.get(who)) for who in [*MODES, *peers]),
            " / ".join(f"{reports[mode]['kernels']:.0f}" for mode in modes),
            *(ratio(ratios.get(column)) for column in columns),
        )
    setting = [*processor(), f"{reports['plain']['weft_threads']} threads"]
    setting += [f"{peer} {reports[peer]['version']}" for peer in peers]
    print("\nMedian ms / the first call's ms / peak MB besides the inputs.")
    print("Kernels are those of the first call, plain / jit.")
    print(f"{', '.join(setting)}.\n")
    print_means(kinds, columns)


def main() -> None:
    programs = list_programs()
    names = sorted({name for program in programs for name in program.split("/")})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=names, metavar="NAME", help="programs or kinds"
    )
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    parser.add_argument("--baseline", type=Path, help="the absolute path of another build's timer")
    parser.add_argument("--variant", choices=["large", "small"], default="large")
    parser.add_argument("--rounds", type=int, choices=range(1, 100), metavar="N", default=ROUNDS)
    options = parser.parse_args()
    if options.baseline and not options.baseline.is_file():
        parser.error(f"there is no file {options.baseline.absolute()}")
    wanted = set(options.only or names)
    chosen = {name: modes for name, modes in programs.items() if wanted & set(name.split("/"))}
    with contextlib.ExitStack() as stack:
        peers = {
            name: Twins(
                *(stack.enter_context(running_peer(name, PACKAGE, x)) for x in Twins._fields)
            )
            for name in options.peers
        }
        print_tables(chosen, peers, options)


if __name__ == "__main__":
    main()
