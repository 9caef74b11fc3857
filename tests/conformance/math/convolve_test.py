"""Convolution and correlation."""

import itertools

from tests.conformance.harness import DTYPES, FLOATS, Calls, Inputs, call, cases

MODES = ("full", "same", "valid")


@cases("convolve", "correlate")
def sliding_products(g: Inputs) -> Calls:
    for mode, n, m in itertools.product(MODES, (1, 2, 3, 4, 9), (1, 2, 3, 4, 9)):
        yield call(g.array(n, "int64", layout="strided"), g.array(m, "int64"), mode)
    for mode, dtype in itertools.product(MODES, DTYPES):
        yield call(g.array(67, dtype), g.array(g.pick([6, 33]), dtype), mode)
        yield call(g.array(5, dtype), g.array(7, g.pick(DTYPES)), mode)
    for mode, dtype in itertools.product(MODES, FLOATS):
        yield call(g.array(9, dtype, 1, 2), g.array(5, dtype, special=True), mode)
        yield call(g.array(9, dtype, special=True), g.array(3, dtype), mode)
    for n, m in ((8193, 3), (140_003, 17), (401, 400), (40, 9001)):
        dtype = g.pick(["int32", "float32", "float64"])
        yield call(g.array(n, dtype), g.array(m, dtype), g.pick(MODES))
    yield call([1, 2, 3], [0, 1, 0.5])
    yield call(2, [1, 2])
    yield call(g.array(0), g.array(3))
    yield call(g.array(3), g.array(0))
    yield call(g.array((2, 2)), g.array(2))
    yield call(g.array(3), g.array(2), "circular")
