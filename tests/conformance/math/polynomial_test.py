"""Polynomials."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    in_float64,
)


@cases("polyadd", "polysub", "polymul")
def arithmetic(g: Inputs) -> Calls:
    for dtype, (n, m) in itertools.product(
        DTYPES, [(3, 3), (2, 5), (7, 1), (0, 2), (0, 0), ((), 2)]
    ):
        yield call(g.array(n, dtype, -2, 2), g.array(m, g.pick([dtype, g.pick(DTYPES)]), -2, 2))
    for dtype in FLOATS:
        yield call(g.array(7, dtype, special=True), g.array(4, dtype, special=True))
    yield call(g.array(140_003, "float32"), g.array(5, "float32"))
    yield call([0, 0, 1, 2, 0], [0, 3])
    yield call([0.0, -0.0], [1, 2])
    yield call(g.array((2, 3)), g.array((2, 3)))


@cases("polyder", "polyint")
def orders(g: Inputs) -> Calls:
    for dtype, length in itertools.product(DTYPES, (0, 1, 2, 7)):
        yield call(g.array(length, dtype, special=dtype in FLOATS), g.pick([0, 1, 2, 3]))
    yield call([1, 2, 3])
    yield call(g.array(140_003, "float32"), 2)
    yield call(g.array(3), 9)
    yield call(g.array(3), -1)
    yield call(np.float64(3))


@cases("polyint")
def constants(g: Inputs) -> Calls:
    for m, k in itertools.product((0, 1, 2, 3), (4, 0.1, [5], [1, 2], [1.5, 2, 3, 4], [])):
        yield call(g.array(4, g.pick(DTYPES)), m, k)


@cases("polyval")
def values(g: Inputs) -> Calls:
    for x in g.arrays(low=-2, high=2):
        dtype = g.pick([x.dtype.name, "float64"])
        yield call(g.array(g.pick([0, 1, 2, 4]), dtype, -2, 2), x)
    yield call([3, 0, 1], 5)
    yield call(g.array(40), 0.9)
    yield call(g.array((3, 2)), g.array((4, 1)))
    yield call(2, g.array(3))


@cases("polyval", oracle=in_float64(np.polyval), compare=Compare.ELEMENTWISE)
def values_with_headroom(g: Inputs) -> Calls:
    yield call(np.array([1, 0, -6e4], "float16"), np.array([300, 280], "float16"))


@cases("poly", oracle=in_float64(np.poly), bfloat16=False)
def from_roots(g: Inputs) -> Calls:
    for dtype, shape in itertools.product(DTYPES, [1, 2, 6]):
        yield call(g.array(shape, dtype, -2, 2))
    yield from map(call, ([1, 2, 3], g.array((2, 3))))


@cases("poly")
def without_roots(g: Inputs) -> Calls:
    yield call([])


@cases("poly", raises="ShapeError")
def of_a_matrix(g: Inputs) -> Calls:
    yield call(g.array((3, 3)))


def long_division(u: Any, v: Any) -> Any:
    """Rounding may leave NumPy's remainder with leading terms that should have cancelled."""
    quotient, remainder = in_float64(np.polydiv)(u, v)
    if np.size(v) == 1:
        return quotient, np.zeros_like(remainder[:1])
    return quotient, remainder[1 - np.size(v) :]


@cases("polydiv", oracle=long_division)
def division(g: Inputs) -> Calls:
    for dtype, (n, m) in itertools.product(DTYPES[1:], [(3, 3), (2, 5), (7, 1), (6, 3), ((), 2)]):
        yield call(g.array(n, dtype, 1, 4), g.array(m, g.pick([dtype, g.pick(DTYPES[1:])]), 1, 4))
    yield call([1, -3, 2], [1, -1])
    yield call([1, 0, 1, 5], [1, 0, 1])
    yield from (call([], [1]), call([1], []))
