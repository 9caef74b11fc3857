"""Sums, products and extremes."""

import itertools
from typing import Any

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
from tests.conformance.math.along_axes import along_axes, with_missing_values

EXTREMES = ("max", "min", "amax", "amin", "nanmax", "nanmin")


@cases("sum", "nansum", "ptp", "count_nonzero", *EXTREMES)
def every_axis(g: Inputs) -> Calls:
    yield from along_axes(g, g.arrays())
    yield from map(call, (3, 0.5, [[1, 2], [3, 4]]))


@cases("prod", "nanprod")
def products(g: Inputs) -> Calls:
    yield from along_axes(g, g.arrays(("bool", *INTEGERS)))
    yield from along_axes(g, (a for a in g.arrays(FLOATS, 0.5, 1.5) if a.size < 100))
    for dtype in FLOATS:  # Powers of two keep a long product exact.
        a = g.rng.choice([1, -1, 2, 0.5], (331, 409), p=[0.5, 0.4998, 0.0001, 0.0001])
        yield from along_axes(g, [g.arrange(a.astype(dtype), "transposed")])


@cases("sum", "nansum", "prod", "nanprod")
def in_another_dtype(g: Inputs) -> Calls:
    for source, target in itertools.product(DTYPES, repeat=2):
        yield call(g.array((3, 2), source, 0, 5), g.pick([None, 0]), dtype=target)


@cases("sum", "nansum", "prod", "nanprod", *EXTREMES)
def initial_values(g: Inputs) -> Calls:
    for dtype, shape in itertools.product(DTYPES, [(), (2, 3), (0, 3), (2, 0)]):
        for initial in (2, g.pick([-1, 1.5, 300, np.float32(3)])):
            a = g.array(shape, dtype, -3, 3)
            yield call(a, g.pick([None, 0, -1]), keepdims=g.pick([False, True]), initial=initial)
    yield call(g.array(3), initial=[1, 2])


@cases("nansum", "nanmax", "nanmin")
def missing_values(g: Inputs) -> Calls:
    for dtype in FLOATS:
        yield from along_axes(g, [with_missing_values(g, dtype) for _ in range(3)])
        for initial in (0, np.nan, np.inf, -np.inf):
            yield call(with_missing_values(g, dtype), 1, initial=initial)
        yield call(np.array([[np.nan, np.inf], [np.nan, -np.inf]], dtype), 1)


@cases("argmax", "argmin", compare=Compare.EXACT)
def positions(g: Inputs) -> Calls:
    for a in g.arrays():
        for axis in (None, g.axis(a.ndim)):
            yield call(a, axis, keepdims=g.pick([False, True]))
    yield from (call(with_missing_values(g, dtype), axis) for dtype in FLOATS for axis in (0, 1))
    yield call(g.array((2, 3)), 2)


def among_numbers(function: Any) -> Any:
    """NumPy puts an infinity for each NaN, so true ones must be made less extreme than that."""

    def oracle(a: Any, *args: Any, **options: Any) -> Any:
        is_float = np.asarray(a).dtype.kind == "f"
        return function(np.clip(np.float64(a), -1e308, 1e308) if is_float else a, *args, **options)

    return oracle


@cases(oracle={f.__name__: among_numbers(f) for f in (np.nanargmax, np.nanargmin)})
def positions_of_numbers(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.pick([None, g.axis(a.ndim)]), keepdims=g.pick([False, True]))
    for dtype in FLOATS:
        a = with_missing_values(g, dtype)
        yield from (call(a), call(a, 0), call(a[2:], 1), call(a[:, :3], 0))
        yield call(np.array([[np.nan, np.inf], [np.nan, -np.inf]], dtype), 1)


@cases(oracle={"sum": in_float64(np.sum), "prod": in_float64(np.prod)}, compare=Compare.ELEMENTWISE)
def with_headroom(g: Inputs) -> Calls:
    yield call(np.array([4e4, 4e4], "float16"), initial=-32768.0 if g.name == "sum" else 2.0**-15)
    if runner().has_float64:
        yield call(np.array([[1e30, 1e30, 1e-30], [1e-30, 1e-30, 1e30]], "float32"), 1)
