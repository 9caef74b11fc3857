"""The exponential of a matrix."""

import numpy as np
import scipy.linalg

from tests.conformance.harness import Calls, Compare, Inputs, call, cases
from tests.conformance.linalg.matrices import SQUARE, misshapen


def expm(A: np.ndarray) -> np.ndarray:
    """SciPy's, in float64, with the dtypes and errors of NumPy's `linalg`."""
    a = np.asarray(A)
    dtype = np.linalg.det(np.zeros(a.shape, a.dtype)).dtype
    return (scipy.linalg.expm(a.astype(float)) if a.size else a).astype(dtype)


def overflows(A: np.ndarray) -> bool:
    return np.abs(np.asarray(A, float)).max() > 20


@cases("linalg.expm", oracle=expm, too_hard=overflows)
def any_matrix(g: Inputs) -> Calls:
    for shape in (*SQUARE, (70, 70)):
        for dtype in ("float32", "float64"):
            yield call(g.array(shape, dtype, -1, 1) / max(shape[-1], 1) ** 0.5)
    yield from (call(g.array((3, 3), dtype, 0, 1)) for dtype in ("bool", "int8", "int64"))
    yield from (call(a) for a in [*misshapen(g), np.zeros((2, 2)), np.eye(2, dtype="float16")])


@cases("linalg.expm", oracle=expm, too_hard=overflows)
def with_squarings(g: Inputs) -> Calls:
    turn = np.array([[0.0, 1.0], [-1.0, 0.0]])
    yield call(turn * np.array([1e-9, 0.1, 3, 20, 100]).reshape(-1, 1, 1))
    yield call((turn * 10).astype("float32"))
    rates = np.array([[-3.0, 2, 1], [1, -1, 0], [4, 4, -8]])
    yield from (call(rates * time) for time in (1, 30))


@cases("linalg.expm", oracle=expm, compare=Compare.ELEMENTWISE, too_hard=lambda A: True)
def a_large_norm_costs_no_digits(g: Inputs) -> Calls:
    yield from (call(np.array([[1, corner], [1e-30, -1]])) for corner in (1e4, 1e8))
