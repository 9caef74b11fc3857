"""Picking elements by index."""

import itertools

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    INTEGERS,
    LARGE_SHAPES,
    SHAPES,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
)

MODES = ("raise", "wrap", "clip")


@cases(
    "take",
    oracle=lambda a, indices, axis=None, mode="raise": np.take(a, indices, axis, mode=mode),
    compare=Compare.EXACT,
)
def take(g: Inputs) -> Calls:
    for a in g.arrays():
        axis, mode = g.pick([None, g.axis(a.ndim)]), g.pick(MODES)
        extent = a.size if axis is None or a.ndim == 0 else a.shape[axis]
        reach = min(extent, 100) if mode == "raise" else 100
        if a.size:
            shape = g.pick(LARGE_SHAPES if axis is None and a.size > 999 else SHAPES)
            yield call(a, g.array(shape, g.pick(INTEGERS), -reach, reach - 1), axis, mode)
    for indices, mode in itertools.product([2, -5, 4, [0, -1], [], [True, False]], MODES):
        yield call(g.array(4), indices, mode=mode)
        yield call(g.array((2, 0)), indices, 1, mode)
        yield call(g.array((0, 4)), indices, 1, mode)
        yield call(g.array((4, 0)), indices, 0, mode)
        yield call(g.array((0, 0)), indices, 1, mode)
    yield call(g.array(4), np.array([1.0]))
    yield call(g.array(4), np.array([True]))
    yield call(g.array(4), [1], 1)
    yield call(g.array(4), [1], mode="nearest")
    yield call(g.array(4), np.arange(140_003) // 35_000)


@cases("take_along_axis", compare=Compare.EXACT)
def take_along_axis(g: Inputs) -> Calls:
    for a in g.arrays(ranks=range(1, 5)):
        axis = g.axis(a.ndim)
        shape = [g.pick([extent, extent, 1]) for extent in a.shape]
        reach = min(a.shape[axis], 100)
        shape[axis] = g.pick([a.shape[axis], min(reach, 3)])
        yield call(a, g.array(shape, g.pick(INTEGERS), -reach, max(reach - 1, 0)), axis)
    for indices in [[[2], [0]], [[3], [0]], [[0], [1], [2]], [1, 5], [[0.0]], [[True]]]:
        yield call(g.array((2, 3)), np.array(indices))
        yield call(g.array((1, 3)), np.array(indices))
    for indices in [[1, 5], [6], [[1]], [0.0]]:
        yield call(g.array((2, 3)), np.array(indices), None)
    yield call(g.array((2, 3)), np.array([[0]]), 2)


@cases(
    "choose",
    oracle=lambda a, choices, mode="raise": np.choose(a, choices, mode=mode),
    compare=Compare.EXACT,
)
def choose(g: Inputs) -> Calls:
    for a in g.arrays():
        count, mode = g.integer(1, 5), g.pick(MODES)
        others = [g.array(g.broadcastable(a.shape), g.pick(DTYPES)) for _ in range(count - 1)]
        low, high = (0, count - 1) if mode == "raise" else (-9, 9)
        index = g.array(g.broadcastable(a.shape), g.pick(INTEGERS[:-1]), low, high)
        yield call(index, [a, *others], mode)
    for index in [
        [0, 1],
        [0, 2],
        [-1, 0],
        [0, 1, 0],
        np.array([True, False]),
        np.array([0.0, 1.0]),
    ]:
        yield call(index, [g.array(2, "float32"), 0.5])
    yield call(g.array(9000, "int32", 0, 39), [g.array(9000) for _ in range(40)])
    yield call([0, 1], [g.array(2)])
    yield call([0], [])
    yield call([0], [[1]], "nearest")


@cases("unravel_index", single=lambda indices, shape: "int64", compare=Compare.EXACT)
def unravel_index(g: Inputs) -> Calls:
    for indices in g.arrays(INTEGERS, 0, 119, special=False):
        yield call(indices, g.pick([120, (10, 12), (4, 5, 6), (2, 1, 3, 2**40)]))
    for indices, shape in itertools.product([0, 6, [5], -1], [(2, 3), (), (0, 2), (-1, 2)]):
        yield call(indices, shape)
    yield call([0.0], (2, 3))
    yield call(0, (2**62, 2**62))
    yield call(2**62 - 1, (2**31, 2**31))
