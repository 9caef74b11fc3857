"""linspace, logspace and geomspace."""

import functools
import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    NUMBERS,
    SHAPES,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    in_float64,
)


def spaced(name: str) -> Any:
    """NumPy's function with `dtype` as its fourth parameter."""

    def oracle(start: Any, stop: Any, num: int = 50, dtype: Any = None, **options: Any) -> Any:
        return getattr(np, name)(start, stop, num, dtype=dtype, **options)

    return oracle


def sequences(g: Inputs) -> Calls:
    low, high = (1, 9) if g.name == "geomspace" else (-3, 3)
    for num, endpoint in itertools.product((0, 1, 2, 7, 8193, 140_003), (True, False)):
        yield call(g.integer(low, high), high / 2, num, endpoint=endpoint)
    for dtype, shape in itertools.product(NUMBERS, (*SHAPES, (0, 3))):
        start = g.array(shape, dtype, low, high)
        stop = g.pick([high, g.array(g.broadcastable(shape), g.pick(NUMBERS), low, high)])
        yield call(start, stop, 5, endpoint=g.pick([True, False]), axis=g.axis(len(shape) + 1))
    yield from (call(1, 2, 2, dtype) for dtype in DTYPES)
    yield call(1, 2)
    yield call(-1, -8, 4)
    yield call(-1, 8, 4)
    yield call(0, 1, 3)
    yield call(1, np.inf, 3)
    yield call(np.nan, 1, 3)
    yield call([1, 2], [3, 4], axis=1)
    yield call([1, 2], [3, 4, 5])
    yield call(1, 2, -1)
    yield call(1, 2, axis=1)


linspace = cases("linspace", oracle=spaced("linspace"))(sequences)
logspace = cases("logspace", oracle=spaced("logspace"))(sequences)
geomspace = cases("geomspace", oracle=spaced("geomspace"))(sequences)
linspace_with_step = cases(
    "linspace_with_step", oracle=functools.partial(spaced("linspace"), retstep=True)
)(sequences)


@cases(
    "linspace", oracle=spaced("linspace"), compare=Compare.EXACT, underflows=True, rounds_once=True
)
def rounded_once(g: Inputs) -> Calls:
    yield call(0.0, 1.0, 50)
    yield call(np.float64(0), np.float64(1e-323), 7)
    for _ in range(50):
        yield call(g.integer(-50, 50), g.integer(-50, 50), g.integer(0, 40), "int16")


@cases("logspace", oracle=spaced("logspace"))
def bases(g: Inputs) -> Calls:
    yield call(0, 9, 10, "int64")
    yield call(0, 10, 11, "int32", base=2)
    for dtype, shape in itertools.product(NUMBERS, SHAPES):
        start = g.array(g.broadcastable(shape), g.pick(FLOATS), -2, 2)
        yield call(start, 2, 4, base=g.array(shape, dtype, 1, 4), axis=g.axis(len(shape) + 1))


@cases("linspace", oracle=in_float64(spaced("linspace")))
def bounds_far_apart(g: Inputs) -> Calls:
    for dtype, top in (("int8", 127), ("float16", 6e4), ("float32", 3e38)):
        yield call(np.array(-top, dtype), np.array(top, dtype), 7)
