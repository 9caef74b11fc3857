"""Choosing and finding elements by a condition."""

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Compare, Inputs, call, cases


@cases("nonzero", "flatnonzero", "argwhere", "where", compare=Compare.EXACT)
def positions(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(g.arrange(np.where(g.array(a.shape, "bool"), a, np.zeros_like(a))))
    yield from (call(a) for a in [0, 0.5, [[0, 2], [3, 0]], np.zeros((2, 3))])


@cases("where", compare=Compare.EXACT)
def where(g: Inputs) -> Calls:
    for a in g.arrays():
        condition = g.array(
            g.broadcastable(a.shape), g.pick(["bool", g.pick(DTYPES)]), special=True
        )
        other = g.array(g.broadcastable(a.shape), g.pick(DTYPES))
        yield call(condition, a, g.pick([other, 0, 0.5]))
    yield call(True, 1, 2)
    yield call(g.array(2, "bool"), g.array(3), 0)
    yield call(g.array(2, "bool"), g.array(2))


@cases("select", compare=Compare.EXACT)
def select(g: Inputs) -> Calls:
    for a in g.arrays():
        conditions = [g.array(g.broadcastable(a.shape), "bool") for _ in range(2)]
        other = g.array(g.broadcastable(a.shape), g.pick(DTYPES))
        # NumPy refuses a Python integer beside unsigned choices, by an accident of its casting.
        yield call(conditions, [a, other if a.dtype.kind == "u" else g.pick([other, 2])])
        yield call(conditions[:1], [a], g.pick([other, 0.5]))
    yield call([], [])
    yield call([[True]], [1, 2])
    yield call([[1, 0]], [1])
    yield call([[True, False]], [[1, 2, 3]])


@cases("compress", compare=Compare.EXACT)
def compress(g: Inputs) -> Calls:
    for a in g.arrays():
        axis = g.pick([None, g.axis(a.ndim)])
        extent = a.size if axis is None or a.ndim == 0 else a.shape[axis]
        yield call(g.array(g.pick([extent, extent // 2]), g.pick(["bool", "int8"]), 0, 1), a, axis)
    for condition in ([0, 1], [], [1, 0, 0, 0], [1, 0, 0, 1], [[1]]):
        yield call(condition, g.array((2, 3)), 1)


@cases("extract", compare=Compare.EXACT)
def extract(g: Inputs) -> Calls:
    yield from (call(g.array(a.shape, g.pick(["bool", "float32"])), a) for a in g.arrays())
    yield call([[0, 1], [1, 1]], g.array((2, 3)))
