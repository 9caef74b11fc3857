"""Inverses and determinants."""

import itertools

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Compare, Inputs, call, cases
from tests.conformance.linalg.matrices import dominant, misshapen, shuffled, sweep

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
    for a in sweep(g, square=True):
        n, leading = a.shape[-1], g.broadcastable(a.shape[:-2])
        shape = g.pick([(n,), (*leading, n, 2), (2, 1, *a.shape[:-2], n, 1), (n, 0)])
        yield call(shuffled(g, a), g.array(shape, g.pick([a.dtype.name, g.pick(DTYPES)])))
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
