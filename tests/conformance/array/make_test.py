"""array, zeros, ones, full and arange."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    EMPTY_SHAPES,
    LARGE_SHAPES,
    NUMBERS,
    SHAPES,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
)

LISTS = ([], [[]], [True, False], [1, 2], [[1, 2.5], [True, 4]], [2**40, 1], [2**63, 1], [-1, 300])


@cases("array", compare=Compare.EXACT)
def array(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, ndmin=g.integer(0, 5))
    for value, dtype in itertools.product((True, 7, -1, 300, 2.5, *LISTS), (None, *DTYPES)):
        yield call(value, dtype)
    for left, right in itertools.product(DTYPES, repeat=2):
        yield call([g.array(3, left), g.array(3, right)])
    yield from map(call, ([1, [2]], [[1, 2], [3]], [g.array(2), g.array(3)], [g.array(2), [1, 2]]))
    yield call(np.nan, "int32")
    yield call(1, "int3")
    yield call(1, ndmin=65)


@cases("zeros", "ones", compare=Compare.EXACT)
def constants(g: Inputs) -> Calls:
    for shape in (0, 5, -1, (2, -3), (2**40, 2**40), *SHAPES, *EMPTY_SHAPES, *LARGE_SHAPES):
        yield call(shape)
        yield call(shape, g.pick(DTYPES))
    yield from (call(3, dtype=dtype) for dtype in DTYPES)


@cases("full", compare=Compare.EXACT)
def full(g: Inputs) -> Calls:
    for shape, dtype in itertools.product(SHAPES + EMPTY_SHAPES + LARGE_SHAPES, DTYPES):
        yield call(shape, g.array(g.broadcastable(shape), dtype, special=True))
        yield call(shape, g.pick([True, 3, 2.5, -0.0]), g.pick([None, dtype]))
    yield call((3, 2), [1, 2])
    yield call((3, 2), [1, 2, 3])


def range_dtype(*bounds: Any, dtype: str | None = None, **named: Any) -> str | None:
    """NumPy widens narrow integer bounds to its default integer, and weft to its own."""
    small = all(type(b) is int and abs(b) < 2**31 for b in (*bounds, *named.values()))
    return "int32" if small and dtype is None else None


@cases("arange", single=range_dtype)
def arange(g: Inputs) -> Calls:
    for stop in (0, 1, 5, -3, 2.5, 8193, 140_003):
        yield call(stop)
        yield call(stop=stop)
    for _ in range(100):
        start, stop = g.integer(-20, 20), g.integer(-20, 20)
        yield call(start, stop, g.pick([1, 2, 7, -1, -3, 0.25, -1.5]))
        yield call(start / 4, stop)
        yield call(abs(start), abs(stop), g.pick([1, 3, 0.5, 1.5]), dtype=g.pick(NUMBERS))
    yield call(2**40, 2**40 + 5)
    yield call(0, 1, 0.1)
    yield call(0, 5, 0)
    yield call(0, np.nan)
    yield call(0, np.inf)
    yield call()
