"""Elementwise functions that choose among their operands."""

import itertools

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    Call,
    Calls,
    Compare,
    Inputs,
    binary_calls,
    call,
    cases,
    special_values,
    unary_calls,
    with_dtype,
)

EXTREMA = ("maximum", "minimum", "fmax", "fmin")


def has_zeros_of_both_signs(case: Call) -> bool:
    a, b = (np.asarray(operand) for operand in case.args)
    try:
        return bool(np.any((a == 0) & (b == 0) & (np.signbit(a) != np.signbit(b))))
    except ValueError:
        return False


@cases(*EXTREMA)
def extrema(g: Inputs) -> Calls:
    yield from itertools.filterfalse(has_zeros_of_both_signs, binary_calls(g))
    yield from with_dtype(g, 2)


# Which of two zeros NumPy returns changes with the dtype and the position in the array.
@cases(*EXTREMA, compare=Compare.CLOSE)
def extrema_of_zeros(g: Inputs) -> Calls:
    yield from filter(has_zeros_of_both_signs, binary_calls(g))


@cases("heaviside")
def steps(g: Inputs) -> Calls:
    yield from binary_calls(g)
    yield from with_dtype(g, 2)


@cases("clip", oracle=lambda a, a_min=None, a_max=None, **k: np.clip(a, a_min, a_max, **k))
def bounds(g: Inputs) -> Calls:
    for a in g.arrays():
        low, high = (
            g.array(g.broadcastable(a.shape), g.pick([a.dtype.name, *DTYPES])) for _ in "ab"
        )
        yield g.pick([call(a, low, high), call(a, low, high), call(a, low), call(a, None, high)])
    for dtype in DTYPES:
        values = special_values(dtype)
        yield call(values[:, None, None], values[:, None], values)
        for low, high in (
            (None, None),
            (1, 5),
            (5, 1),
            (-0.5, 2),
            (-300, 2**40),
            (300, None),
            (0, -300),
        ):
            yield call(g.array(9, dtype), low, high)
    for source, target in itertools.product(DTYPES, repeat=2):
        yield call(g.array(5, source), 1, g.pick([4, None]), dtype=target)
    yield call(g.array(3), g.array(2), 1)


@cases("nan_to_num", compare=Compare.EXACT, bfloat16=False)
def largest_finite_values(g: Inputs) -> Calls:
    yield from unary_calls(g)


@cases("nan_to_num", compare=Compare.EXACT)
def substitutes(g: Inputs) -> Calls:
    for dtype in DTYPES:
        yield call(special_values(dtype), nan=-1.5, posinf=7, neginf=-8.0)
    for dtype in FLOATS:
        x = g.array((99, 101), dtype, special=True)
        yield call(x, nan=np.inf, posinf=g.array(101, dtype), neginf=np.nan)
    yield call(g.array(3, special=True), nan=g.array((2, 3)))
