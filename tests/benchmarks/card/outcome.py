"""What comes of one contestant's try at a row or a program."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.benchmarks.peer import TOLERANCE
from tests.benchmarks.programs.record import check_results
from tests.benchmarks.workloads import GPU_WORKLOADS

ROWS = "rows"  # The kind of everything that is not a whole program.
# Two sums that are nearly equal can round to neighbouring bfloat16, which are this far apart.
BFLOAT16_SPACING = 2.0**-7


class Measurement(NamedTuple):
    """The times are the microseconds of a call."""

    queued: float
    waited: float
    first_call: float
    peak_bytes: int | None


class Failure(Exception):
    """`verdict` is a word or two for the table."""

    def __init__(self, verdict: str, reason: str) -> None:
        super().__init__(verdict, reason)
        self.verdict = verdict
        self.reason = reason


Outcome = Measurement | Failure


def is_row(record: Path) -> bool:
    return record.parent.name == ROWS


def row_dtype(record: Path) -> str:
    """What a row computes in, which its record may be unable to hold."""
    workload = GPU_WORKLOADS.get(record.stem)
    return workload.dtype if workload else "float32"


def check_record(results: Sequence[np.ndarray], record: Path) -> None:
    try:
        if not is_row(record):
            check_results(results, record)
        elif row_dtype(record) == "bfloat16":
            check_results(results, record, BFLOAT16_SPACING)
        else:
            check_results(results, record, TOLERANCE)
    except AssertionError as error:
        raise Failure("disagrees", str(error).strip()) from None
