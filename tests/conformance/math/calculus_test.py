"""Differences, integrals and interpolation."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    NUMBERS,
    Calls,
    Inputs,
    call,
    cases,
    in_float64,
    near_the_limits,
    runner,
)


def coordinates(g: Inputs, length: int, dtype: str = "float64") -> np.ndarray:
    """Uneven and strictly ascending."""
    values = np.cumsum(g.array(length, "int64", 1, 3, layout="contiguous")).astype(dtype)
    return g.arrange(values, g.pick(["contiguous", "reversed", "strided"]))


@cases("diff")
def differences(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.pick([0, 1, 1, 2, 5]), g.axis(a.ndim))
    for dtype in DTYPES:
        a = g.array((3, 4), dtype)
        yield call(a, prepend=g.pick([0, 0.1]))
        yield call(a, 2, 0, prepend=g.array((2, 4), dtype), append=g.array((), g.pick(DTYPES)))
    yield call(g.array(3), -1)
    yield call(g.array(3), 1, 1)
    yield call(g.array((2, 3)), append=[1, 2])
    yield call(g.array((2, 3)), append=[[1, 2]])


@cases("ediff1d")
def flat_differences(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a)
    for dtype, other in itertools.product(DTYPES, ("uint8", "int64", "float32")):
        ends = {"to_begin": g.array((2, 2), other), "to_end": g.array((), dtype)}
        yield call(g.array(g.pick([0, 1, 5]), dtype), **ends)
    yield call([1, 2, 4], to_begin=-99, to_end=[88, 99])
    yield call([1, 2, 4], to_end=0.5)


def gradient(f: np.ndarray, spacing: Any = 1, **options: Any) -> list[np.ndarray]:
    f = np.asarray(f)
    # NumPy adds multiples of the samples, so an offset would cost it digits even in float64.
    if f.itemsize == 8 and f.size and 2**23 < f.min() <= f.max() < 2**53:
        f = f - f.min()
    result = np.gradient(f, *(spacing if isinstance(spacing, list) else [spacing]), **options)
    return list(result) if isinstance(result, tuple) else [result]


@cases("gradient", oracle=gradient)
def slopes(g: Inputs) -> Calls:
    for f in g.arrays():
        yield call(f, g.pick([1, 0.5, -2]), axis=g.axes(f.ndim), edge_order=g.pick([1, 2]))
    for dtype, edge_order in itertools.product(NUMBERS, (1, 2)):
        f = g.array((3, 7), dtype, layout=g.pick(["transposed", "reversed", "strided"]))
        yield call(f, edge_order=edge_order)
        yield call(f, [0.5, coordinates(g, 7, g.pick(NUMBERS))], edge_order=edge_order)
        yield call(f, coordinates(g, 3, dtype), axis=0, edge_order=edge_order)
    for dtype in FLOATS:
        yield call(g.array(67, dtype, special=True), np.arange(67) * 2)
        yield call(g.array(67, dtype, special=True), coordinates(g, 67), edge_order=2)
    yield call(g.array(140_003), coordinates(g, 140_003), edge_order=2)
    yield call(g.array(2), [[0, 0.1]])
    yield call(g.array((3, 3)), [1, 2, 3])
    yield call(g.array(3), coordinates(g, 4))
    yield call(g.array(3), g.array((3, 1)))
    yield call(g.array(9), edge_order=3)
    yield call(g.array(9), axis=1)


@cases("trapz", "trapezoid", oracle=in_float64(np.trapezoid))
def areas(g: Inputs) -> Calls:
    for y in g.arrays(low=0, high=3):
        yield call(y, dx=g.pick([1.0, 2, 0.25]), axis=g.axis(y.ndim))
    for dtype in DTYPES:
        y = g.array((3, 5), dtype)
        yield call(y)
        yield call(y, coordinates(g, 3, g.pick(NUMBERS)), axis=0)
        yield call(y, g.array((3, 5), dtype))
        yield call(y, dx=g.array(4, "float32"))
    yield call(g.array(3), [0, 0.1, 0.3])
    yield call(g.array((3, 5)), g.array((2, 3, 5)))
    yield call(g.array(5), g.array(4))


@cases("unwrap", oracle=in_float64(np.unwrap))
def phases(g: Inputs) -> Calls:
    for p in g.arrays(special=False):
        # In a narrow float, rounding decides which way a jump near half a period goes.
        if p.size < 1000 or p.dtype == np.float64:
            yield call(np.round(p) if p.dtype == np.float16 else p, axis=g.axis(p.ndim))
    for dtype, period in itertools.product(DTYPES, (4, 5, 6.0)):
        p = g.array((3, 67), "int64").astype(dtype)
        yield call(p % 9, period=period, discont=g.pick([None, 1, 4.5]))
    yield call(g.array(140_003, "int32"), period=8)
    yield call(np.array([0, 7, np.nan, 1]))
    yield call(np.array([0, 7, np.inf, 1]))


@cases("interp")
def lines(g: Inputs) -> Calls:
    for x in g.arrays(low=-3, high=20):
        length = g.pick([1, 2, 9])
        xp = coordinates(g, length, g.pick(NUMBERS))
        ends = g.pick([{}, {"left": -1}, {"left": 0.5, "right": np.nan}])
        yield call(x, xp, g.array(length, g.pick(DTYPES)), **ends)
    for dtype in FLOATS:
        x = np.append(np.arange(-2, 140, 0.5), [np.nan, np.inf]).astype(dtype)
        yield call(x, coordinates(g, 67, dtype), g.array(67, dtype, special=True))
    heights = [-np.inf, -2, 3, np.inf, np.nan]
    few = np.array([-np.inf, -5, 0, 0.5, 1, 7, np.inf, np.nan])
    for xp in itertools.product([-np.inf, 0], [1, np.inf]):
        for fp in itertools.product(heights, heights):
            yield call(few, np.array(xp), np.array(fp, float))
    yield call(few, np.append(-np.inf, np.arange(11.0)), g.array(12))
    for period in (7.5, -360):
        xp = g.array(9, low=-400, high=400, layout="strided")
        yield call(g.array((3, 5), low=-999, high=999), xp, g.array(9), period=period, left=3)
    yield call(g.array(140_003, low=0, high=2e4), coordinates(g, 9001), g.array(9001))
    yield call([0, 1, 1.5, 2, 3], [1, 1, 2, 2], [0, 1, 2, 3])
    yield call(2.5, [1, 2, 3], [3, 2, 0])
    yield call(1, [1, 2], [1, 2], period=0)
    yield call(1, [1, 2], [1])
    yield call(1, [], [])
    yield call(1, [[1, 2]], [[1, 2]])


def steep(g: Inputs, shape: int | tuple[int, ...]) -> Iterator[np.ndarray]:
    """Samples with large differences. Those past the range of float32 need float64."""
    arrays = near_the_limits(g, shape, signed=True)
    return (a for a in arrays if runner().has_float64 or float(a.max()) < 1e38)


@cases("gradient", oracle=in_float64(gradient))
def slopes_with_headroom(g: Inputs) -> Calls:
    for f in steep(g, 7):
        yield call(f, 8, edge_order=g.pick([1, 2]))
        yield call(f, coordinates(g, 7, "float16") * 300)
    for unit in (1e-25, 1e25):
        x = coordinates(g, 7, "float32") * np.float32(unit)
        yield call(g.array(7, "float32", layout="strided") * np.float32(unit), x)


@cases("diff", oracle=in_float64(np.diff))
def differences_with_headroom(g: Inputs) -> Calls:
    yield call(np.array([-6e4, 1e4, 6e4], "float16"), 2)


@cases("trapz", oracle=in_float64(np.trapezoid))
def areas_with_headroom(g: Inputs) -> Calls:
    yield from (call(y, dx=0.125) for y in near_the_limits(g, (3, 5)))
    for x in ([-100, 100], "int8"), ([200, 100], "uint8"), ([-6e4, 6e4], "float16"):
        yield call(np.array([0.25, 0.5], "float16"), np.array(*x))


@cases("interp", oracle=in_float64(np.interp))
def lines_with_headroom(g: Inputs) -> Calls:
    x = np.linspace(0, 4, 17, dtype="float32")
    for fp in steep(g, 5):
        yield call(x, np.arange(5, dtype="float32"), fp)
        if runner().has_float64:
            yield call(x * np.float32(1e-30), np.arange(5, dtype="float32") * np.float32(1e-30), fp)


@cases("unwrap", oracle=in_float64(np.unwrap))
def phases_with_headroom(g: Inputs) -> Calls:
    yield call((np.arange(9001) % (2 * np.pi)).astype("float16"))
    yield call(np.array([-100, 100, -90], "int8"), period=60.0)
