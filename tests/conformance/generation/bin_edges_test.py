"""histogram_bin_edges."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import NUMBERS, Calls, Inputs, call, cases

RULES = ("auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt")


def has_coarse_edges(a: Any, *_: Any, **__: Any) -> bool:
    """Edges that float32 cannot tell apart are an error, which single_precision_test.cc expects."""
    return (np.ndim(a) == 0 or np.asarray(a).dtype == np.int32) and np.max(a) > 2**23


@cases("histogram_bin_edges", too_hard=has_coarse_edges)
def bin_edges(g: Inputs) -> Calls:
    for a in g.arrays(NUMBERS, special=False):
        yield call(a)
        yield call(a, g.integer(1, 7), range=g.pick([None, (-2, 3), (1.5, 1.5)]))
    for rule, dtype in itertools.product(RULES, ("int32", "float64")):
        yield call(g.array(200, dtype, -90, 90, layout="strided"), rule)
        yield call(g.array(200, dtype, -90, 90, layout="contiguous"), rule, range=(-50, 20))
    x = g.array(5)
    yield call(x, weights=g.array(5))
    yield call(x, weights=g.array(4))
    yield call(x, "auto", weights=g.array(5))
    yield from (call(x, bins) for bins in (0, 2.5, "best", [0.0, 1.5, 4.0], [1, 0], [[0, 1]]))
    yield from (call(x, range=bounds) for bounds in ((1, 0), (0, np.inf)))
    yield call(np.array([0, np.nan]))


def from_float64(a: np.ndarray, bins: int | str) -> np.ndarray:
    """NumPy refuses a range that is wider than the dtype holds."""
    return np.histogram_bin_edges(a.astype(np.float64), bins).astype(a.dtype)


@cases("histogram_bin_edges", oracle=from_float64)
def ranges_wider_than_the_dtype(g: Inputs) -> Calls:
    steps = np.array([-1, -0.5, 0.25, 0.5, 1])
    yield call((steps * 3e38).astype("float32"), 4)
    yield from (call((steps * 6e4).astype("float16"), bins) for bins in (4, "sturges", "scott"))
