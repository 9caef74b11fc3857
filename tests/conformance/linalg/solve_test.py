"""Inverses and determinants."""

import functools
import itertools

import numpy as np
import scipy.linalg

from tests.conformance.harness import Calls, Compare, Inputs, call, cases
from tests.conformance.linalg.matrices import (
    around_blocks,
    dominant,
    for_each_system,
    misshapen,
    shuffled,
    spoiled,
    sweep,
    systems,
)

SINGULAR = ([[1.0, 2.0], [2.0, 4.0]], [[0.0]], [[[1.0, 0.0], [0.0, 1.0]], [[0.0, 0.0], [0.0, 1.0]]])


@cases("linalg.inv", "linalg.det", "linalg.slogdet")
def one_matrix(g: Inputs) -> Calls:
    yield from (call(shuffled(g, a)) for a in sweep(g, square=True))
    yield from (call(a) for a in [*misshapen(g), *SINGULAR, [[1, 2], [3, 4]]])
    # The sign that slogdet gives beside a NaN depends on which NaN is taken for the pivot.
    sizes = [1] if g.name == "linalg.slogdet" else [1, 3, 60]
    yield from (call(np.full((n, n), np.nan)) for n in sizes)
    yield call(np.diag([np.inf]))


@cases("linalg.det", "linalg.slogdet", compare=Compare.ELEMENTWISE)
def partial_products_out_of_range(g: Inputs) -> Calls:
    yield call(shuffled(g, np.diag([1e200, 1e200, 1e-200, 3e-200])))
    yield from (call(np.eye(4) * scale) for scale in [1e200, 1e-200, 5e-324])


@cases("linalg.solve")
def solve(g: Inputs) -> Calls:
    yield from (call(shuffled(g, a), b) for a, b in systems(g))
    yield from (call(a, np.ones(np.shape(a)[-1:])) for a in [*misshapen(g), *SINGULAR])
    yield from (
        call(dominant(g, (2, 3, 3)), g.array(shape)) for shape in [(), 2, (2, 3), (3, 3, 1)]
    )
    yield call(dominant(g, (3, 3)), np.array([1, np.nan, 2]))


@cases("linalg.matrix_power")
def matrix_power(g: Inputs) -> Calls:
    for a in sweep(g, square=True):
        yield call(a, g.integer(-3, 5 if a.dtype != "float16" else 2))
    for a, n in itertools.product([*misshapen(g), *SINGULAR], [0, 2, -1]):
        yield call(a, n)
    yield call(np.array([[1, 1], [1, 0]]), 200)
    yield call(np.array([[0.0, 1.0], [1.0, 0.0]]), 1 - 2**63)


@cases("linalg.inv", "linalg.slogdet")
def every_size(g: Inputs) -> Calls:
    yield from (call(shuffled(g, a)) for a in around_blocks(g))
    for n in (5, 12, 70):
        stack = shuffled(g, dominant(g, (19, n, n))).copy()
        stack[17, :, n // 2] = 0
        yield call(stack)


def solve_triangular(a: np.ndarray, b: np.ndarray, **options: int) -> np.ndarray:
    solve = functools.partial(scipy.linalg.solve_triangular, check_finite=False, **options)
    return for_each_system(solve, a, b)


@cases("linalg.solve_triangular", oracle=solve_triangular)
def one_triangle(g: Inputs) -> Calls:
    for a, b in systems(g):
        lower = g.pick([False, True])
        yield call(spoiled(a, lower=lower), b, lower=lower, trans=g.pick([0, 1, 2]))
    for n, lower in itertools.product((1, 4, 40), (False, True)):
        a = g.array((n, n), low=-1, high=1) / n
        yield call(a, g.array(n), lower=lower, unit_diagonal=True)
        yield call(np.diag(np.arange(n)[::-1] * 1.0), g.array(n), lower=lower)
    yield from (call(a, np.ones(2)) for a in [*misshapen(g), np.eye(3)])


@cases("linalg.solve_triangular", oracle=lambda a, b, trans: None, raises="ValueError")
def unknown_transposition(g: Inputs) -> Calls:
    yield from (call(np.eye(2), np.ones(2), trans=trans) for trans in (-1, 3))


@cases("linalg.tensorsolve")
def tensorsolve(g: Inputs) -> Calls:
    for dtype in ("int32", "float32", "float64"):
        a = shuffled(g, dominant(g, (6, 6), dtype))
        yield call(a.reshape(2, 3, 3, 2), g.array((2, 3), dtype))
        yield call(a.reshape(6, 2, 3), g.array(6))
        yield call(a.reshape(6, 2, 3).transpose(2, 1, 0), g.array(6, dtype), (1, 0))
    yield call(np.ones((2, 3, 4)), np.ones(2))
    yield call(np.zeros((2, 2, 1)), np.ones(2))


@cases("linalg.tensorinv")
def tensorinv(g: Inputs) -> Calls:
    for dtype in ("int32", "float32", "float64"):
        a = shuffled(g, dominant(g, (6, 6), dtype))
        yield call(a.reshape(2, 3, 6))
        yield from (call(a.reshape(6, 3, 2), ind) for ind in (1, 2, 0, 9))
