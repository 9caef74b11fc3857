"""The norms of vectors and matrices."""

import numpy as np

from tests.conformance.harness import (
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    in_float64,
    near_the_limits,
)

VECTOR_ORDERS = (None, 0, 1, 2, 3, 0.5, -1, np.inf, -np.inf)
MATRIX_ORDERS = (None, "fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf)


def inputs(g: Inputs, ranks: range, *, special: bool) -> list[np.ndarray]:
    """Without the float16 arrays so large that NumPy's running total stalls or overflows."""
    arrays = g.arrays(ranks=ranks, special=special)
    return [a for a in arrays if a.dtype != "float16" or a.size < 25]


@cases("linalg.norm")
def flattened(g: Inputs) -> Calls:
    for x in inputs(g, range(5), special=True):
        yield call(x, keepdims=g.pick([False, True]))


@cases("linalg.norm")
def vectors(g: Inputs) -> Calls:
    for x in inputs(g, range(1, 5), special=True):
        yield call(x, g.pick(VECTOR_ORDERS), g.axis(x.ndim), keepdims=g.pick([False, True]))


@cases("linalg.norm")
def matrices(g: Inputs) -> Calls:
    for x in inputs(g, range(2, 5), special=False):
        axes = tuple(int(axis) - g.pick([0, x.ndim]) for axis in g.rng.permutation(x.ndim)[:2])
        order = g.pick(MATRIX_ORDERS)
        if order == -2:  # Of a matrix with repeated rows, this norm is rounding error alone.
            x = g.array(x.shape, x.dtype.name, layout="transposed")
        if x.size < 20_000:
            yield call(x, order, axes, keepdims=g.pick([False, True]))


@cases("linalg.norm")
def every_order_and_rank(g: Inputs) -> Calls:
    for order in (*VECTOR_ORDERS, *MATRIX_ORDERS, "max"):
        for shape in [(), (5,), (0,), (3, 4), (0, 3), (2, 3, 4)]:
            yield call(g.array(shape, layout="contiguous"), order)
    for axis in [3, (0, 0), (0, 3), (), (0, 1, 2)]:
        yield call(g.array((2, 3, 4)), None, axis)


@cases("linalg.norm", oracle=in_float64(np.linalg.norm), compare=Compare.ELEMENTWISE)
def with_headroom(g: Inputs) -> Calls:
    for x in near_the_limits(g, (3, 2), signed=True):
        yield call(x, g.pick([None, "fro"]))
        yield call(x, g.pick([2, 3, 7, 0.5, -1, -4]), 1)
    yield call(np.array([1e4, 9e3], "float32"), 50)
    yield call(g.array(140_003, "float16", layout="strided"))
