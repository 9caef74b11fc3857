"""Roots and fits of polynomials."""

import warnings
from typing import Any

import numpy as np

from tests.conformance.harness import Calls, Compare, Inputs, call, cases
from tests.conformance.linalg.matrices import assert_same_set, complex_in_single


def roots(p: np.ndarray) -> np.ndarray:
    """NumPy's, but always complex."""
    is_single = np.asarray(p).dtype in (np.float32, np.complex64)
    return np.roots(p).astype(np.complex64 if is_single else np.complex128)


def are_roots(result: np.ndarray, p: np.ndarray) -> None:
    assert_same_set(result, np.roots(np.asarray(p) * np.float64(1)))
    assert (result == 0).sum() == (np.roots(p) == 0).sum()


@cases(
    "roots",
    oracle=roots,
    compare=Compare.SHAPE,
    check=are_roots,
    single=complex_in_single,
    too_hard=lambda p: True,
)
def simple_roots(g: Inputs) -> Calls:
    for dtype in ("int8", "int32", "int64", "float32", "float64"):
        for p in ([1, -3, 2], [0, 0, 2, 0, 8], [1, 1, 1, 1, 0, 0], [3], [0, 0], [], [2, 0]):
            yield call(np.array(p, dtype))
    yield from (call(g.array(n, layout="strided")) for n in (2, 5, 12))
    yield call(np.poly([1e-3, 1, 1e3, -1e6]))
    yield from (call(p) for p in (np.ones((2, 2)), np.array([1, np.nan])))


def polyfit(x: Any, y: Any, *arguments: Any, **options: Any) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):
        return np.polyfit(x, y, *arguments, **options)


def is_ill_conditioned(x: Any, *_: Any, **__: Any) -> bool:
    points = np.asarray(x, float)
    return np.abs(points).max() > 1e5 or len(np.unique(points.round())) < 3


def passes_through(p: np.ndarray, x: np.ndarray, y: np.ndarray, deg: int) -> None:
    np.testing.assert_allclose(np.polyval(p, x), y, rtol=1e-11)


@cases(
    "polyfit", oracle=polyfit, compare=Compare.SHAPE, check=passes_through, too_hard=lambda *_: True
)
def fits_far_from_the_origin(_: Inputs) -> Calls:
    years = np.arange(2000.0, 2025)
    yield from (call(years, 2 * years - 3630, deg) for deg in (2, 4, 5))


@cases("polyfit", oracle=polyfit, too_hard=is_ill_conditioned)
def fits(g: Inputs) -> Calls:
    for dtype in ("int8", "int32", "int64", "float32", "float64"):
        x = g.rng.permutation(9).astype(dtype) - np.array(4, dtype)
        for deg in (0, 1, 2):
            yield call(x, g.array(g.pick([(9,), (9, 2)]), dtype), deg)
        yield call(x, g.array((9, 3), dtype), 2, w=g.array(9, dtype, 1, 3))
    yield call(np.linspace(-1, 1, 500), g.array(500), 5)
    yield call(np.array([-1.0, 2.0]), g.array(2), 3)
    yield from (call(np.arange(6.0), g.array(6), 2, rcond) for rcond in (1e-9, 0.2))
    yield call(g.array(4), g.array(4), -1)


@cases("polyfit", oracle=polyfit, raises="ShapeError")
def misfits(g: Inputs) -> Calls:
    """NumPy calls these a TypeError."""
    for x, y in [((2, 2), (2,)), ((0,), (0,)), ((3,), (4,)), ((3,), ()), ((3,), (3, 1, 1))]:
        yield call(g.array(x), g.array(y), 1)
    yield call(g.array(3), g.array(3), 1, w=g.array(2))
