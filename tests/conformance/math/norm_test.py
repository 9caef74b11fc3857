"""Norms of vectors and matrices."""

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    in_float64,
    near_the_limits,
)

VECTOR_ORDERS = (None, 0, 1, 2, 3, 0.5, -1, -2, np.inf, -np.inf)
MATRIX_ORDERS = (None, "fro", "f", 1, -1, np.inf, -np.inf)


@cases("norm", oracle=np.linalg.norm)
def norms(g: Inputs) -> Calls:
    for a in g.arrays(low=-2, high=2):
        if a.dtype == np.float16 and a.size > 1000:
            continue  # NumPy's own float16 totals stall or overflow here.
        if a.dtype.kind in "iu" and a.itemsize == 8:
            a = np.asarray(a % 2**32)  # Under single precision, integers are squared in float32.
        keepdims = g.pick([False, True])
        yield call(a, keepdims=keepdims)
        if a.ndim >= 1:
            yield call(a, g.pick(VECTOR_ORDERS), g.axis(a.ndim), keepdims=keepdims)
        if a.ndim >= 2:
            rows, columns = g.rng.permutation(a.ndim)[:2].tolist()
            yield call(a, g.pick(MATRIX_ORDERS), (rows, columns - a.ndim), keepdims=keepdims)
    for order in VECTOR_ORDERS:
        for vector in (g.array(7, g.pick(DTYPES)), np.zeros(3), np.zeros(0)):
            yield call(vector, order)
    for order in (*MATRIX_ORDERS, 0, 3, "other"):
        for shape in ((3, 5), (0, 2), (2, 0)):
            yield call(g.array(shape), order)
    yield call(g.array(3), "fro")
    yield call(g.array(()), 1)
    yield call(g.array((2, 2, 2)), 1)
    for axis in (2, (0, 0), (), (0, 2)):
        yield call(g.array((2, 2)), None, axis)


@cases("norm", oracle=np.linalg.norm, raises="ValueError")
def singular_values_are_left_to_linalg(g: Inputs) -> Calls:
    for order in (2, -2, "nuc"):
        yield call(g.array((2, 3)), order)


@cases("norm", oracle=in_float64(np.linalg.norm), compare=Compare.ELEMENTWISE)
def with_headroom(g: Inputs) -> Calls:
    for x in near_the_limits(g, (3, 2), signed=True):
        yield call(x, g.pick([None, "fro"]))
        yield call(x, g.pick([2, 3, 7, 0.5, -1, -4]), 1)
    yield call(np.array([1e4, 9e3], "float32"), 50)
    yield call(g.array(140_003, "float16", layout="strided"))
