"""Counting in bins."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    INTEGERS,
    NUMBERS,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    in_float64,
    near_the_limits,
    runner,
)

RULES = ("auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt")
EDGES = [-8, -2.5, 0, 0.25, 1, 7]


@cases("bincount")
def occurrences(g: Inputs) -> Calls:
    for x in g.arrays(("bool", *INTEGERS), 0, 40, special=False, ranks=[1]):
        yield call(x, minlength=g.pick([0, 3, 50]))
        yield call(x, weights=g.array(x.shape, g.pick(DTYPES), 0, 9))
    yield call(g.array(140_003, "int32", 0, 200_000), weights=g.array(140_003, "float32"))
    yield call([])
    yield call([1, -1])
    yield call([0.5])
    yield call([[1]])
    yield call(1)
    yield call([1], minlength=-1)
    yield call([1, 2], weights=[1])


@cases("histogram")
def equal_and_given_bins(g: Inputs) -> Calls:
    for a in g.arrays():
        # Eighths and quarters of these ranges are exact in every float.
        yield call(a, g.pick([1, 4, 8]), range=g.pick([(-4, 4), (0.5, 8.5), (2, 2)]))
        yield call(a, g.pick([EDGES, [0, 1, 1, 3, 3], [2]]))
    for dtype, shape in itertools.product(NUMBERS[:-3] + FLOATS[1:], [(), 0, 67, (3, 5), 140_003]):
        yield call(g.array(shape, dtype), 8)
    for dtype, bins in itertools.product(DTYPES, (4, np.array(EDGES, "float32"))):
        a = g.array((3, 67), g.pick(["int16", "float32", "float64"]))
        weights = g.array(a.shape, "int8", 0, 1).astype(dtype)
        yield call(a, bins, weights=weights)
    yield call(g.array(140_003, "float32"), weights=g.array(140_003, "float32", 0, 1))
    yield call(g.array(9001), 1000, density=True)
    yield call(g.array(9), 3, density=None)
    yield call(np.arange(11) / 10, [0, 0.1, 0.3, 0.7])
    yield call(np.linspace(0.1, 0.7, 61), 30)
    yield call(np.array([1, 2, 2], "float16"), 4)
    for a in ([1, np.nan], [1, np.inf], [1, 1 + 2**-52]):
        yield call(np.array(a))
    for bins in (0, 2.5, [1, 0], [[0, 1]], "unknown"):
        yield call(g.array(3), bins)
    for bounds in ((1, 0), (0, np.inf), (np.nan, 1)):
        yield call(g.array(3), range=bounds)
    yield call(g.array(3), weights=g.array(4))
    yield call(g.array(3), "auto", weights=g.array(3))


@cases("histogram")
def rules(g: Inputs) -> Calls:
    for rule in RULES:
        for dtype, size in itertools.product(FLOATS[1:], (0, 1, 2, 3, 100, 1000)):
            yield call(g.rng.gamma(2, size=size).astype(dtype), rule)
        yield call(g.array(9001, special=True, layout="strided"), rule, range=(-5, 20))
        yield call(g.array(500, "int16", 0, 4, layout="reversed"), rule)
        yield call(g.array(500, "bool", layout="reversed"), rule)
        yield call(np.array([0] * 50 + [1000.0]), rule)
        yield call(np.ones(5), rule)


@cases("histogram2d")
def pairs(g: Inputs) -> Calls:
    for dtype, size in itertools.product(DTYPES[1:], (0, 1, 67)):
        x, y = g.array(size, dtype), g.array(size, g.pick([dtype, "float64"]))
        yield call(x, y, g.pick([4, [2, 8]]), range=[(-4, 4), (0, 8)])
        yield call(x, y, g.pick([EDGES, [EDGES, [0, 1, 5]]]), density=g.pick([False, True]))
    for dtype, size in itertools.product(("int32", *FLOATS[1:]), (67, 140_003)):
        x, y = g.array(size, dtype), g.array(size, dtype)
        yield call(
            x, y, [4, np.array(EDGES, "float32")], weights=g.array(size, g.pick(DTYPES), 0, 9)
        )
    yield call(g.array(67), g.array(67))
    yield call(g.array(67), g.array(67), range=[None, (0, 1)])
    yield call(g.array(3), g.array(4))
    yield call(g.array(3), g.array(3), [2, 0])


@cases("histogramdd")
def points(g: Inputs) -> Calls:
    for dtype, shape in itertools.product(
        NUMBERS[:-3] + FLOATS[1:], [67, (67, 1), (0, 2), (67, 3)]
    ):
        yield call(g.array(shape, dtype), g.pick([2, 4]))
    for dtype in FLOATS:
        sample = g.array((67, 3), dtype, special=True)
        yield call(sample, [2, EDGES, 4], range=[(-8, 8), None, (0, 1)])
    columns = [g.array(9001, "float32"), g.array(9001, "int8")]
    yield call(columns, np.array([3, 4]), weights=g.array(9001, "float32", 0, 1))
    yield call(g.array((40_001, 4)), 3, density=True)
    yield call([1, 2, 2, 5], 4)
    yield call(g.array((9, 2)))
    yield call(g.array((9, 2)), [1, 2, 3])
    yield call(g.array((9, 2)), [2, [1, 0]])
    yield call(g.array((9, 2)), 2.5)
    yield call(g.array((9, 2)), range=[(0, 1)])
    yield call(g.array((9, 2)), weights=g.array(8))
    yield call(g.array((2, 2, 2)))


def density_of(a: np.ndarray, bins: Any, weights: np.ndarray, density: bool) -> Any:
    """NumPy's, with totals that need not fit the dtype of the weights."""
    typed, edges = np.histogram(a, bins, weights=weights, density=density)
    exact, _ = np.histogram(a, edges.astype(float), weights=weights.astype(float), density=density)
    return exact.astype(typed.dtype), edges


# Listed points or edges keep the dtype of their list, however narrow the weights are.
@cases("histogram", oracle=density_of, too_hard=lambda *args, **_: list in map(type, args))
def weighted_densities(g: Inputs) -> Calls:
    for dtype, bins in itertools.product(DTYPES, (4, np.array(EDGES, "float32"))):
        a = g.array((3, 67), g.pick(["int16", "float32", "float64"]))
        weights = g.array(a.shape, "int8", 0, 1).astype(dtype)
        yield call(a, bins, weights=weights, density=True)
    for weights in near_the_limits(g, 67):
        if float(weights.max()) < 1e38 or runner().has_float64:
            yield call(g.array(67, "float32"), 4, weights=weights, density=True)


@cases("histogram", oracle=in_float64(np.histogram), compare=Compare.ELEMENTWISE)
def edges_far_apart(g: Inputs) -> Calls:
    for dtype, edges in (("int8", [-100, 100]), ("float16", [-4e4, 4e4])):
        yield call(np.array([1, 2], "float32"), np.array(edges, dtype), density=True)


@cases(
    "bincount",
    oracle=lambda x, weights: np.bincount(x, weights.astype(float)),
    compare=Compare.ELEMENTWISE,
)
def weights_do_not_drift(g: Inputs) -> Calls:
    for top in (3, 200_000):
        x = np.where(np.arange(140_003) % 9, 1, g.array(140_003, "int32", 0, top))
        yield call(x, weights=np.full(x.shape, 0.1, g.pick(["float16", "float32"])))
