"""Running totals."""

import itertools
from collections.abc import Iterable

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    INTEGERS,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    in_float64,
    runner,
)


def along_an_axis(g: Inputs, arrays: Iterable[np.ndarray]) -> Calls:
    for a in arrays:
        yield call(a)
        yield call(a, g.axis(a.ndim))


@cases("cumsum", "nancumsum")
def sums(g: Inputs) -> Calls:
    yield from along_an_axis(g, g.arrays())


@cases("cumprod", "nancumprod")
def products(g: Inputs) -> Calls:
    yield from along_an_axis(g, g.arrays(("bool", *INTEGERS)))
    yield from along_an_axis(g, (a for a in g.arrays(FLOATS, 0.5, 1.5) if a.size < 100))
    for dtype in FLOATS:  # Powers of two keep a long product exact.
        a = g.rng.choice([1, -1, 2, 0.5], (331, 409), p=[0.5, 0.4998, 0.0001, 0.0001])
        yield from along_an_axis(g, [g.arrange(a.astype(dtype), "transposed")])


@cases("cumsum", "nancumsum", "cumprod", "nancumprod")
def in_another_dtype(g: Inputs) -> Calls:
    for source, target in itertools.product(DTYPES, repeat=2):
        yield call(g.array((3, 2), source, 0, 5), g.pick([None, 0, -1]), dtype=target)
    yield call(g.array((2, 3)), 2)
    yield call(g.array(()), 1)


@cases("cumsum", oracle=in_float64(np.cumsum), compare=Compare.ELEMENTWISE)
def sums_do_not_drift(g: Inputs) -> Calls:
    for shape in (16_000, 140_003, (70_001, 2)):
        yield call(np.full(shape, 0.1, "float32"), 0)
    yield call(np.full((9001, 2), 0.1, "float16"), 0)


@cases("cumprod", oracle=in_float64(np.cumprod), compare=Compare.ELEMENTWISE)
def products_with_headroom(g: Inputs) -> Calls:
    yield call(np.array([300, 400, 0.01], "float16"))
    if runner().has_float64:
        yield call(np.array([[1e30, 1e30, 1e-30], [1e-30, 1e-30, 1e30]], "float32"), 1)


@cases("cumulative_sum", "cumulative_prod")
def along_a_named_axis(g: Inputs) -> Calls:
    for a in (a for a in g.arrays(low=0.5, high=1.5) if a.size < 100):
        yield call(a, axis=g.pick([None, g.axis(a.ndim)]), include_initial=g.pick([False, True]))
    for dtype in DTYPES:
        yield call(g.array((3, 2), "uint8", 0, 5), axis=0, dtype=dtype, include_initial=True)
