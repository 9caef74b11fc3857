"""Closeness, and the equality of whole arrays."""

import itertools

import numpy as np

from tests.conformance.harness import DTYPES, FLOATS, Calls, Inputs, binary_calls, call, cases


@cases("isclose", "allclose")
def closeness(g: Inputs) -> Calls:
    yield from binary_calls(g)
    for a in g.arrays(FLOATS):
        near = a * g.rng.choice([1, 1 + 2**-20, 1.25], a.shape).astype(a.dtype)
        yield call(near, a, equal_nan=g.pick([False, True]))
        yield call(near, a, rtol=0.5, equal_nan=True)
        yield call(a + a.dtype.type(1), a, rtol=0, atol=g.pick([0.5, 2]))
    yield call([1.0, 4.0], [2.0, 2.0], rtol=0.5, atol=0)
    yield call([2.0, 2.0], [1.0, 4.0], rtol=0.5, atol=0)
    yield call(np.zeros(3), 1, rtol=np.array([0, 1, 2]), atol=np.array([[0.0], [1.0]]))
    yield call(np.array([1 + 1e-12, 1]), 1, rtol=1e-13, atol=0)


def pairs(g: Inputs) -> Calls:
    for a in g.arrays():
        changed = a.copy()
        changed.flat[-1:] = 5
        yield call(a, g.arrange(a.copy(), "reversed"))
        yield call(a, changed)
        yield call(a, np.broadcast_to(a, (2, *a.shape)))
    for left, right in itertools.product(DTYPES, repeat=2):
        yield call(np.array([0, 1], left), np.array([0, 1], right))
    yield call(g.array((2, 3)), g.array(2))
    yield call(np.ones((2, 1)), np.ones(3))
    yield call(np.zeros(0), 1)
    yield call(1, 1.0)
    yield call(np.array(44, "int8"), 300)


whole = cases("array_equal", "array_equiv")(pairs)


@cases("array_equal")
def with_nan(g: Inputs) -> Calls:
    yield from (call(*pair.args, equal_nan=True) for pair in pairs(g))
    yield call([np.nan, 1], [1, np.nan], equal_nan=True)


@cases("array_equal")
def strings(g: Inputs) -> Calls:
    for a in g.string_arrays():
        yield call(a, g.pick([a.astype(f"{a.dtype.kind}50"), g.strings(a.shape, a.dtype.kind)]))
