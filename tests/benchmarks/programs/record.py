"""What weft saves of a program's first call, and the check of other results against it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tests.benchmarks.peer import check_agreement

# Of the largest value. It is small enough to see one step of an optimizer in the weights.
TOLERANCE = 1e-4
# Near the edge of the set, one fused multiply-add changes when a point escapes. So this share of
# the elements, those that differ most, is not compared.
CHAOTIC_SHARE = {"mandelbrot": 0.01}


def members(record: Path, role: str) -> list[np.ndarray]:
    with np.load(record) as archive:
        count = sum(key.startswith(role) for key in archive)
        return [archive[f"{role}{i}"] for i in range(count)]


def inputs_of(record: Path) -> list[Any]:
    """The number of steps is an `int`, and the others are arrays."""
    inputs = members(record, "input_")
    return [int(x) if x.ndim == 0 and x.dtype.kind == "i" else x for x in inputs]


def results_of(record: Path) -> list[np.ndarray]:
    return members(record, "result_")


def check_results(results: Sequence[Any], record: Path, tolerance: float = TOLERANCE) -> None:
    for result, ours in zip(results, results_of(record), strict=True):
        theirs = np.asarray(result)
        assert theirs.shape == ours.shape, f"shapes {theirs.shape} and {ours.shape} differ"
        if ours.dtype.kind in "fc":
            assert theirs.dtype == ours.dtype, f"dtypes {theirs.dtype} and {ours.dtype} differ"
            assert np.isfinite(ours).all(), "weft's result is not finite"
        if share := CHAOTIC_SHARE.get(record.stem):
            errors = np.abs(theirs - ours)
            theirs = np.where(errors > np.quantile(errors, 1 - share), ours, theirs)
        check_agreement(theirs, ours, tolerance)
