"""Larger arrays made of copies."""

import numpy as np

from tests.conformance.harness import INTEGERS, Calls, Compare, Inputs, call, cases


@cases("tile", compare=Compare.EXACT)
def tile(g: Inputs) -> Calls:
    for a in g.arrays():
        reps = [g.pick([0, 1, 1, 2, 2, 3]) for _ in range(g.integer(0, 4 if a.size < 999 else 2))]
        yield call(a, g.pick([reps, reps, 2]))
    for reps in [50_000, (300, 200), -1, (2, -1), 2**62, (1,) * 63 + (2,), (1,) * 65]:
        yield call(g.array(3), reps)


@cases("repeat", compare=Compare.EXACT)
def repeat(g: Inputs) -> Calls:
    for a in g.arrays():
        axis = g.pick([None, g.axis(a.ndim)])
        extent = a.size if axis is None or a.ndim == 0 else a.shape[axis]
        yield call(a, g.pick([g.integer(0, 3), g.array(extent, g.pick(INTEGERS[:-1]), 0, 3)]), axis)
    for repeats in [50_000, [2], np.int8(2), [0, 0, 0], [1, 2], [[1, 2, 3]], -1, [1, -1, 1], True]:
        yield call(g.array(3), repeats)
    yield call(g.array(3), 2**62)
    yield call(g.array(3), np.array([1.0, 2.0, 3.0]))
    yield call(g.array(3), 2, 1)


@cases("repeat", oracle=lambda a, repeats: None, raises="ValueError")
def total_that_wraps_around(g: Inputs) -> Calls:
    """NumPy's own total wraps around to 2, and it crashes."""
    yield call(g.array(3), [2**63 - 1, 2**63 - 1, 4])


@cases("resize", compare=Compare.EXACT)
def resize(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.pick([(), 0, 5, (3, 4), (2, 0), (97, 101), (2, -1)]))
