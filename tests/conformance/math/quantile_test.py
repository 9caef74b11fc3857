"""Order statistics."""

import itertools

import numpy as np

from tests.conformance.harness import DTYPES, FLOATS, Calls, Inputs, call, cases
from tests.conformance.math.along_axes import along_axes

METHODS = (
    "linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf",
    "closest_observation", "interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased",
    "normal_unbiased",
)  # fmt: skip


def whole(g: Inputs) -> int:
    """The `q` of the largest element."""
    return 100 if g.name == "percentile" else 1


@cases("median")
def medians(g: Inputs) -> Calls:
    yield from along_axes(g, g.arrays())


@cases("quantile", "percentile")
def every_axis(g: Inputs) -> Calls:
    yield from along_axes(g, g.arrays(("int16", "uint64", *FLOATS)), 0.3 * whole(g))


# A gap rounds in the input's dtype, which a float32 stand-in for bfloat16 cannot show.
@cases("quantile", "percentile", bfloat16=False)
def several_at_once(g: Inputs) -> Calls:
    q = np.array([0.125, 0.75]) * whole(g)
    yield from along_axes(g, g.arrays(("int16", "uint64", *FLOATS)), q)


@cases("quantile", "percentile")
def every_method(g: Inputs) -> Calls:
    for method in METHODS:
        for count in (1, 2, 5, 8, 11):
            q = np.arange(41) * whole(g) / 40
            yield call(g.array((count, 2), layout="contiguous"), q, 0, method=method)
        for dtype in DTYPES:
            q = g.pick([0.0, 0.25, 0.5, 0.625, 1.0]) * whole(g)
            yield call(g.array((3, 9), dtype, special=g.pick([False, True])), q, 1, method=method)
    yield call(g.array(5), 0.5, method="cubic")


@cases("quantile", "percentile")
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
