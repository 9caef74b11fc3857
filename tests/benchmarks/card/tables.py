"""Prints the outcomes as Markdown."""

import textwrap
from collections import defaultdict

from tests.benchmarks.card.outcome import ROWS, Failure, Measurement, Outcome
from tests.benchmarks.card.weft_binary import MODES
from tests.benchmarks.compare import figure, print_header, print_row, ratio
from tests.benchmarks.programs.main import Ratios, print_means

TIMINGS = ["queued", "waited"]
WAIT = f"{ROWS}/wait"

# Of one row or program, by weft's mode or the peer's name.
Outcomes = dict[str, Outcome]


def measurements(outcomes: Outcomes) -> dict[str, Measurement]:
    return {who: each for who, each in outcomes.items() if isinstance(each, Measurement)}


def over_the_best(outcomes: Outcomes, timing: str) -> tuple[float, str] | None:
    """The speed-up of weft's better mode over the fastest peer, and that peer."""
    times = {who: getattr(each, timing) for who, each in measurements(outcomes).items()}
    ours = [times.pop(mode) for mode in MODES if mode in times]
    if not ours or not times:
        return None
    best = min(times, key=times.__getitem__)
    return times[best] / min(ours), best


def is_complete(outcomes: Outcomes) -> bool:
    return len(measurements(outcomes)) == len(outcomes)


def describe(outcome: Outcome | None) -> str:
    if outcome is None:
        return ""
    if isinstance(outcome, Failure):
        return outcome.verdict.upper()
    times = map(figure, [outcome.queued, outcome.waited, outcome.first_call / 1e3])
    megabytes = "?" if outcome.peak_bytes is None else f"{outcome.peak_bytes / 1e6:.1f}"
    return " / ".join([*times, megabytes])


def print_heading(peers: list[str]) -> None:
    print("Median µs of a queued call / of one that is waited for / the first call's ms / peak MB.")
    print("A speed-up is of weft's better mode over the fastest peer, which is named.")
    print("It has a * if a mode or a peer gave no time.\n")
    print_header("work", *MODES, *peers, *(f"speed-up, {timing}" for timing in TIMINGS))


def print_outcomes(name: str, outcomes: Outcomes, peers: list[str]) -> None:
    mark = "" if is_complete(outcomes) else "*"
    bests = [over_the_best(outcomes, timing) for timing in TIMINGS]
    print_row(
        name,
        *(describe(outcomes.get(who)) for who in [*MODES, *peers]),
        *(f"{ratio(best[0])}{mark} ({best[1]})" if best else "" for best in bests),
    )


def print_cost_of_a_wait(outcomes: Outcomes) -> None:
    costs = [f"{who} {x.waited - x.queued:.1f}" for who, x in measurements(outcomes).items()]
    print(f"\nThe µs that a wait adds to a tiny kernel: {', '.join(costs)}.")


def print_program_means(table: dict[str, Outcomes]) -> None:
    programs = {name: each for name, each in table.items() if not name.startswith(f"{ROWS}/")}
    kinds: dict[str, list[Ratios]] = defaultdict(list)
    left_out, with_gaps = [], []
    for name, outcomes in programs.items():
        ratios: Ratios = {t: best[0] for t in TIMINGS if (best := over_the_best(outcomes, t))}
        if not ratios:
            left_out.append(name)
            continue
        kinds[name.split("/")[0]].append(ratios)
        if not is_complete(outcomes):
            with_gaps.append(name)
    if kinds:
        print()
        print_means(kinds, TIMINGS)
    if with_gaps:
        print(f"Counted without every contestant: {', '.join(with_gaps)}.")
    if left_out:
        print(f"Not counted, for lack of a speed-up: {', '.join(left_out)}.")


def print_failures(table: dict[str, Outcomes]) -> None:
    """A missing peer has one reason for all its rows, which is printed once."""
    names = defaultdict(list)
    for name, outcomes in table.items():
        for who, outcome in outcomes.items():
            if isinstance(outcome, Failure):
                names[who, outcome.verdict, outcome.reason].append(name)
    for (who, verdict, reason), where in names.items():
        print(f"\n{verdict.upper()}: {who}, on {', '.join(where)}")
        print(textwrap.indent(reason, "    "))
    if not names:
        print("\nEvery contestant ran all the work, and agrees with weft's plain code.")


def print_summary(table: dict[str, Outcomes]) -> None:
    if WAIT in table:
        print_cost_of_a_wait(table[WAIT])
    print_program_means(table)
    print_failures(table)
