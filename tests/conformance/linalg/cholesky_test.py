"""Positive definite matrices."""

import numpy as np
import scipy.linalg

from tests.conformance.harness import Calls, Inputs, call, cases
from tests.conformance.linalg.matrices import (
    around_blocks,
    dominant,
    for_each_system,
    misshapen,
    spoiled,
    sweep,
    systems,
)


@cases("linalg.cholesky")
def cholesky(g: Inputs) -> Calls:
    for a in sweep(g, square=True):
        yield call(a, upper=g.pick([False, True]))
    yield from (call(a) for a in [*misshapen(g), [[1, 2], [2, 1]], [[0.0]], -np.eye(60)])
    yield call([[4.0, np.nan], [2.0, 5.0]])
    yield call([[4.0, 2.0], [np.nan, 5.0]])


@cases("linalg.cholesky")
def every_size(g: Inputs) -> Calls:
    for a in around_blocks(g):
        upper = g.pick([False, True])
        yield call(spoiled(a, lower=not upper), upper=upper)
    for n in (5, 12, 70):
        stack = dominant(g, (19, n, n)).copy()
        stack[17, -1, -1] = -1
        yield call(stack)


def cho_solve(c: np.ndarray, b: np.ndarray, lower: bool = False) -> np.ndarray:
    def solve(factor: np.ndarray, sides: np.ndarray) -> np.ndarray:
        return scipy.linalg.cho_solve((factor, lower), sides, check_finite=False)

    return for_each_system(solve, c, b)


@cases("linalg.cho_solve", oracle=cho_solve)
def from_the_factor(g: Inputs) -> Calls:
    for c, b in systems(g):
        lower = g.pick([False, True])
        yield call(spoiled(c, lower=lower), b, lower=lower)
    yield call(dominant(g, (3, 3)), g.array(3))
    yield from (call(c, np.ones(2)) for c in [*misshapen(g), np.eye(3)])
