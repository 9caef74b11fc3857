"""The processes that time a row: weft's benchmark, the peers, and the C++ rivals."""

import contextlib
import json
import os
import re
import signal
import statistics
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tests.benchmarks.peer import PEERS, REPEATS_PER_TURN, SECONDS_PER_REPEAT

HERE = Path(__file__).parent
# They would pin the kernels of OpenBLAS, which only NumPy's environment has.
OPENBLAS_PINS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
# A peer that is this many times slower than another gets no further turn.
HOPELESS = 3

# Its "times" are the microseconds of each repeat.
Report = dict[str, Any]
Peer = Callable[[Path, str], Report]
Turn = Callable[[], Report | None]


def environment_without(names: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in names}


def output_of(*command: str | Path, unset: tuple[str, ...] = ()) -> Any:
    return json.loads(subprocess.check_output(command, env=environment_without(unset)) or "null")


def microseconds(report: Report) -> float:
    return float(statistics.median(report["times"]))


def processor() -> list[str]:
    """Its name, if the system gives one."""
    return re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]


def take_turns(first: dict[str, Turn], later: dict[str, Turn], rounds: int) -> dict[str, Report]:
    """Each one's first report, with the times of all its turns.

    A shared host changes speed from one second to the next, so nobody is timed all at once. `first`
    has the turns of the first round, and `later` those that differ afterwards. If the very first
    turn gives no report, there is nothing to compare with, and the result is empty.
    """
    reports: dict[str, Report] = {}
    playing = first
    for _ in range(rounds):
        for who, turn in playing.items():
            if report := turn():
                if reports.setdefault(who, report) is not report:
                    reports[who]["times"] += report["times"]
            elif not reports:
                return reports
        times = {who: microseconds(reports[who]) for who in playing if who in PEERS}
        playing = {
            who: later.get(who, turn)
            for who, turn in playing.items()
            if who not in times or times[who] < HOPELESS * min(times.values())
        }
    return reports


def benchmark_flags(
    name: str, folder: Path | None, variant: str, seconds_per_repeat: float
) -> list[str]:
    """Those that time each form of a benchmark, and save its inputs and results in `folder`."""
    return [
        f"--benchmark_filter=^{name}/",
        f"--benchmark_repetitions={REPEATS_PER_TURN}",
        f"--benchmark_min_time={seconds_per_repeat}s",
        "--benchmark_format=json",
        f"--save={folder or ''}",
        f"--variant={variant}",
    ]


def reports_by_form(printed: str) -> dict[str, Report]:
    """From what a benchmark prints with those flags, which is nothing if no form matches."""
    output = json.loads(printed or "{}")
    forms: dict[str, Report] = {}
    for run in output.get("benchmarks", []):
        if run["run_type"] == "iteration":
            form = forms.setdefault(run["run_name"], output["context"] | run | {"times": []})
            form["times"].append(run["real_time"])
    return forms


def time_weft(
    name: str,
    folder: Path | None = None,
    variant: str = "plain",
    program: Path = HERE / "cpu",
    seconds_per_repeat: float = SECONDS_PER_REPEAT,
) -> Report | None:
    """Saves the inputs and the result in `folder`. None if the row has no such variant.

    Of a benchmark with several forms, it reports the fastest.
    """
    flags = benchmark_flags(name, folder, variant, seconds_per_repeat)
    forms = reports_by_form(subprocess.check_output([program, *flags], text=True))
    return min(forms.values(), key=microseconds, default=None)


def time_rival(name: str, record: Path) -> Report | None:
    """None if it cannot express the row."""
    report = output_of(HERE / "rivals" / name.lower(), record)
    return dict(report, times=[report["microseconds"]]) if report else None


@contextlib.contextmanager
def running_peer(name: str, package: Path = HERE, *arguments: str) -> Iterator[Peer]:
    """One process for all rows. It is paused between turns, since its idle threads would spin."""
    is_numpy = name == "NumPy"
    with subprocess.Popen(
        [package / ("numpy_peer" if is_numpy else "framework_peer"), name, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment_without(OPENBLAS_PINS if is_numpy else ()),
        text=True,
    ) as process:

        def take_turn(record: Path, variant: str) -> Report:
            assert process.stdin and process.stdout
            process.send_signal(signal.SIGCONT)
            print(json.dumps([str(record), variant]), file=process.stdin, flush=True)
            answer = process.stdout.readline()
            if not answer:
                raise SystemExit(f"{name} failed on {record.stem}, {variant}")
            process.send_signal(signal.SIGSTOP)
            return dict(json.loads(answer))

        process.send_signal(signal.SIGSTOP)
        try:
            yield take_turn
        finally:
            process.kill()
