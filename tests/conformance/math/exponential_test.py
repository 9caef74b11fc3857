"""Exponentials, logarithms and the error function."""

import math

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from tests.conformance.harness import (
    FLOATS,
    Calls,
    Compare,
    Inputs,
    binary_calls,
    call,
    cases,
    unary_calls,
    with_dtype,
)


def libm_erf(x: ArrayLike, dtype: DTypeLike | None = None) -> np.ndarray:
    """NumPy has no erf, so the values are libm's and the dtype is that of any float ufunc."""
    result = np.exp(x, dtype=dtype).dtype
    return np.vectorize(math.erf, otypes=[np.float64])(np.asarray(x, result)).astype(result)


@cases("exp", "exp2", "expm1", "log", "log2", "log10", "log1p")
def unary(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from with_dtype(g, 1)


@cases("erf", oracle=libm_erf, compare=Compare.ELEMENTWISE)
def error_function(g: Inputs) -> Calls:
    yield from unary_calls(g, -3, 3)
    yield from with_dtype(g, 1)


# The result is a sum, whose terms may cancel.
@cases("logaddexp", "logaddexp2", compare=Compare.CLOSE)
def log_of_sum(g: Inputs) -> Calls:
    yield from binary_calls(g)
    yield from with_dtype(g, 2)
    for dtype in FLOATS:
        yield call(g.array(67, dtype, -2000, 2000), g.array(67, dtype, -2000, 2000))
