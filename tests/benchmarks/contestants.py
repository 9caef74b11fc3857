"""The processes that time a row: weft's benchmark, the peers, and the C++ rivals."""

import contextlib
import json
import os
import signal
import statistics
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tests.benchmarks.peer import REPEATS_PER_TURN, SECONDS_PER_REPEAT

HERE = Path(__file__).parent
# They would pin the kernels of OpenBLAS, which only NumPy's environment has.
OPENBLAS_PINS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")

# Its "times" are the microseconds of each repeat.
Report = dict[str, Any]
Peer = Callable[[Path, str], Report]


def environment_without(names: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in names}


def output_of(*command: str | Path, unset: tuple[str, ...] = ()) -> Any:
    return json.loads(subprocess.check_output(command, env=environment_without(unset)) or "null")


def microseconds(report: Report) -> float:
    return float(statistics.median(report["times"]))


def time_weft(
    name: str,
    folder: Path | None = None,
    variant: str = "plain",
    program: Path = HERE / "cpu",
    repeats: int = REPEATS_PER_TURN,
) -> Report | None:
    """Saves the inputs and the result in `folder`. None if the row has no such variant.

    Of a benchmark with several forms, it reports the fastest.
    """
    output = output_of(
        program,
        f"--benchmark_filter=^{name}/",
        f"--benchmark_repetitions={repeats}",
        f"--benchmark_min_time={SECONDS_PER_REPEAT}s",
        "--benchmark_format=json",
        f"--save={folder or ''}",
        f"--variant={variant}",
    )
    if output is None:
        return None
    forms: dict[str, Report] = {}
    for run in output["benchmarks"]:
        if run["run_type"] == "iteration":
            form = forms.setdefault(run["run_name"], output["context"] | run | {"times": []})
            form["times"].append(run["real_time"])
    return min(forms.values(), key=microseconds)


def time_rival(name: str, record: Path) -> Report | None:
    """None if it cannot express the row."""
    report = output_of(HERE / "rivals" / name.lower(), record)
    return report and report | {"times": [report["microseconds"]]}


@contextlib.contextmanager
def running_peer(name: str) -> Iterator[Peer]:
    """One process for all rows. It is paused between turns, since its idle threads would spin."""
    is_numpy = name == "NumPy"
    with subprocess.Popen(
        [HERE / ("numpy_peer" if is_numpy else "framework_peer"), name],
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
