"""Rounding."""

import numpy as np

from tests.conformance.harness import (
    FLOATS,
    INTEGERS,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    near_the_limits,
    unary_calls,
    with_dtype,
)


def halves() -> Calls:
    yield from (call((np.arange(-9, 10) / 2).astype(dtype)) for dtype in FLOATS)


@cases("floor", "ceil", "trunc", "rint", compare=Compare.EXACT)
def to_whole_numbers(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from with_dtype(g, 1)
    yield from halves()
    large = np.add.outer(2.0 ** np.arange(20, 56), [-1.5, -0.75, 0, 0.25, 0.5, 1, 1.5])
    yield call(np.stack([large, -large]))


@cases("fix", oracle=lambda x: np.trunc(x), compare=Compare.EXACT)
def toward_zero(g: Inputs) -> Calls:
    yield from unary_calls(g)


@cases("around", "round", compare=Compare.EXACT)
def to_no_places(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from halves()


def scales_integers(a: np.ndarray, decimals: int) -> bool:
    return a.dtype.kind in "iu" and decimals < 0


def around(a: np.ndarray, decimals: int) -> np.ndarray:
    """NumPy's, but where its scaling overflows: that of float16 always may."""
    if a.dtype == np.float16:
        return around(a.astype(np.float32), decimals).astype(np.float16)
    result = np.around(a, decimals)
    if a.dtype.kind != "f":
        return result
    overflowed = np.isfinite(a) & (~np.isfinite(result) if decimals > 0 else np.isnan(result))
    return np.where(overflowed, a if decimals > 0 else a * 0, result)


@cases("around", "round", oracle=around, compare=Compare.EXACT, needs_float64=scales_integers)
def to_decimal_places(g: Inputs) -> Calls:
    for a in g.arrays(("bool", *FLOATS), -99, 99):
        for decimals in (-2, -1, 1, 3):
            yield call(a, decimals)
    for a in g.arrays(INTEGERS, -120, 120, special=False):
        yield call(a, g.integer(-3, 2))
    yield call(np.array([2**31 - 99, 123_456_785, -123_456_795], "int32"), -1)
    yield from (call(g.array(9), decimals) for decimals in (-400, -30, 12, 30, 400))
    for a in near_the_limits(g, 9, signed=True):
        if a.dtype.kind == "f":
            yield from (call(a, decimals) for decimals in (-5, 1, 5))
