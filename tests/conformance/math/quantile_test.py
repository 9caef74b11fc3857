"""Order statistics."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    Calls,
    Inputs,
    call,
    cases,
    in_float64,
    near_the_limits,
)
from tests.conformance.math.along_axes import along_axes, with_missing_values

METHODS = (
    "linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf",
    "closest_observation", "interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased",
    "normal_unbiased",
)  # fmt: skip


def without_overflow(function: Callable[..., Any]) -> Callable[..., np.ndarray]:
    """NumPy in float64, but with infinities as the limits of large numbers, where it gives NaN."""

    def oracle(a: np.ndarray, *args: Any, **options: Any) -> np.ndarray:
        typed = np.asarray(function(a, *args, **options))
        if typed.dtype.kind != "f":
            return typed

        def limit(top: float, bottom: float) -> np.ndarray:
            finite = np.clip(a.astype(np.float64), bottom, top)
            result = function(finite, *args, **options)
            return np.where(abs(result) > 1e100, result * np.inf, result)

        # Between -inf and inf, it matters which is the larger.
        up, down = limit(1e300, -1e200), limit(1e200, -1e300)
        return np.where(up == down, up, np.nan).astype(typed.dtype)

    return oracle


NAMES = ("quantile", "percentile", "nanquantile", "nanpercentile")
QUANTILES = {name: without_overflow(getattr(np, name)) for name in NAMES}


def whole(g: Inputs) -> int:
    """The `q` of the largest element."""
    return 100 if g.name.endswith("percentile") else 1


@cases("median", "nanmedian")
def medians(g: Inputs) -> Calls:
    yield from along_axes(g, g.arrays())


@cases(oracle=QUANTILES)
def every_axis(g: Inputs) -> Calls:
    yield from along_axes(g, g.arrays(("int16", "uint64", *FLOATS)), 0.3 * whole(g))


@cases(oracle=QUANTILES)
def several_at_once(g: Inputs) -> Calls:
    q = np.array([0.125, 0.75]) * whole(g)
    yield from along_axes(g, g.arrays(("int16", "uint64", *FLOATS)), q)


@cases(oracle=QUANTILES)
def every_method(g: Inputs) -> Calls:
    for method in METHODS:
        for count in (1, 2, 5, 8, 11):
            q = np.arange(41) * whole(g) / 40
            yield call(g.array((count, 2), layout="contiguous"), q, 0, method=method)
        for dtype in DTYPES:
            q = g.pick([0.0, 0.25, 0.5, 0.625, 1.0]) * whole(g)
            yield call(g.array((3, 9), dtype, special=g.pick([False, True])), q, 1, method=method)
    yield call(g.array(5), 0.5, method="cubic")


@cases(*NAMES)
def every_kind_of_q(g: Inputs) -> Calls:
    top = whole(g)
    for dtype in DTYPES:
        grid = np.array([[0, 0.25], [0.5, 1]]) * top
        for q in (0, top, [0, top], [top / 4, top / 2], grid, grid.astype("float32"), grid[0, 1]):
            yield call(g.array((5, 3), dtype), q, 0, keepdims=g.pick([False, True]))
    for q in (-0.1, top + 1, np.nan, [0.5, top + 0.5], np.zeros((1, 1, 1))):
        yield call(g.array(5), q)


@cases("quantile", "percentile")
def weighted(g: Inputs) -> Calls:
    q = np.arange(9) * whole(g) / 8
    for a, full in itertools.product(g.arrays(ranks=(1, 2, 3)), (False, True)):
        if a.size:
            axis = g.axis(a.ndim)
            weights = g.array(a.shape if full else a.shape[axis], "int32", 0, 9)
            yield call(a, g.pick([q, q[3]]), axis, method="inverted_cdf", weights=weights)
    for weights in ([0, 0, 0], [1, -1, 1], [1, np.inf, 1], [1, 2], [0.5, 0, 0.25]):
        yield call(g.array(3), q, method="inverted_cdf", weights=weights)
    yield call(g.array(3), q, weights=[1, 2, 3])


@cases("median", "nanmedian", oracle=in_float64(np.median))
def medians_with_headroom(g: Inputs) -> Calls:
    yield from (call(a, 1) for a in near_the_limits(g, (9, 4), signed=True))


@cases(oracle={name: in_float64(oracle) for name, oracle in QUANTILES.items()})
def with_headroom(g: Inputs) -> Calls:
    for a in near_the_limits(g, (9, 2), signed=True):
        yield call(a, g.pick([0.25, 0.5]) * whole(g), 1, method=g.pick(["linear", "midpoint"]))
    q = (np.array([0, 0.3, 0.7, 1]) * whole(g)).astype("float16")
    yield call(np.arange(70_000, dtype="float32"), q)
    for a in ([1, 2, np.inf], [-np.inf, 1, 2], [-np.inf, np.inf, np.inf]):
        yield call(np.array(a, "float32"), np.arange(5, dtype="float32") / 4 * whole(g))


@cases("nanmedian")
def medians_of_numbers(g: Inputs) -> Calls:
    yield from along_axes(g, (with_missing_values(g, dtype) for dtype in FLOATS * 3))


@cases(oracle={name: QUANTILES[name] for name in NAMES[2:]})
def quantiles_of_numbers(g: Inputs) -> Calls:
    q = np.arange(9) * whole(g) / 8
    for method, dtype in itertools.product(METHODS, FLOATS[1:]):
        yield call(with_missing_values(g, dtype), g.pick([q, q[3]]), g.axis(2), method=method)
    for axis in (0, 1, 0, 1):
        a = with_missing_values(g, "float32")
        weights = g.array(a.shape, "int32", 1, 9)
        yield call(a, q, axis, method="inverted_cdf", weights=weights)
