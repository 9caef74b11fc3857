"""The norms of vectors and matrices."""

import itertools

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
from tests.conformance.linalg.matrices import misshapen, shuffled, sweep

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


@cases("linalg.vector_norm")
def over_any_axes(g: Inputs) -> Calls:
    for x in inputs(g, range(5), special=True):
        axes = tuple(int(axis) for axis in g.rng.permutation(x.ndim)[: g.integer(0, x.ndim)])
        axis = g.pick([None, axes, axes[0] - x.ndim if axes else None])
        yield call(x, axis=axis, ord=g.pick(VECTOR_ORDERS[1:]), keepdims=g.pick([False, True]))
    yield from (call(g.array((2, 3)), axis=axis) for axis in (None, 2, (0, 0)))


@cases("linalg.matrix_norm")
def over_the_last_two_axes(g: Inputs) -> Calls:
    for order, shape in itertools.product((*MATRIX_ORDERS, 3), [(3, 4), (2, 4, 3), (5,)]):
        x = g.array(shape, g.pick(["int16", "float32", "float64"]), layout="transposed")
        yield call(x, ord=order, keepdims=g.pick([False, True]))
    yield call(g.array((2, 3, 3)))


@cases("linalg.cond")
def condition_numbers(g: Inputs) -> Calls:
    for a in sweep(g, square=False):
        yield call(shuffled(g, a), g.pick(MATRIX_ORDERS))
    yield from (call(a) for a in misshapen(g))
    yield call(np.eye(2), 3)


@cases("linalg.cond", too_hard=lambda x, p: True)
def without_an_inverse(g: Inputs) -> Calls:
    for order in MATRIX_ORDERS:
        yield call(np.array([np.diag([2.0, 1]), np.diag([3, 0]), np.zeros((2, 2))]), order)
        yield call(np.array([[[1, np.nan], [0, 1]], np.diag([4, 1])]), order)
