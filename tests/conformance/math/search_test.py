"""Searches and flat indices."""

import itertools

import numpy as np

from tests.conformance.harness import DTYPES, INTEGERS, Calls, Inputs, call, cases


def ascending(g: Inputs, length: int, dtype: str, special: bool = False) -> np.ndarray:
    values = np.sort(g.array(length, dtype, special=special, layout="contiguous"))
    return g.arrange(values, g.pick(["contiguous", "reversed", "strided"]))


@cases("searchsorted")
def insertion_points(g: Inputs) -> Calls:
    for v in g.arrays():
        a = ascending(g, g.pick([0, 1, 9, 67, 9001]), v.dtype.name, special=True)
        yield call(a, v, g.pick(["left", "right"]))
    for dtype in DTYPES:
        yield call(ascending(g, 9, dtype), g.array(7, g.pick(DTYPES)))
        yield call(ascending(g, 9, dtype), g.pick([1, 2.5, 300, -1]))
        a = g.array(9, dtype)
        yield call(a, g.array(7, dtype), "right", sorter=np.argsort(a).astype(g.pick(INTEGERS[:4])))
    yield call(np.array([0.1, 0.2]), 0.1)
    yield call([1, 2], 1, "middle")
    yield call([[1, 2]], 1)
    yield call(1, 1)
    for sorter in ([0], [0.0, 1.0], [[0, 1]], [0, 2], [-1, 0]):
        yield call([1, 2], [0, 3], sorter=sorter)


@cases("digitize")
def bins_either_way(g: Inputs) -> Calls:
    for x in g.arrays():
        bins = ascending(g, g.pick([0, 1, 2, 9]), g.pick([x.dtype.name, "float64"]))
        yield call(x, g.pick([bins, bins[::-1]]), right=g.pick([False, True]))
    yield call(np.array([0.1, 0.3]), [0.1, 0.2, 0.3])
    yield call([1, 2, 3], [2, 2, 2])
    yield call(1, [0, 2, 1])
    yield call(1, [[0, 1]])


@cases("ravel_multi_index")
def flat_positions(g: Inputs) -> Calls:
    modes = ("raise", "wrap", "clip", ("clip", "wrap", "raise"))
    for dtype, mode in itertools.product(("bool", *INTEGERS, "float32"), modes):
        reach = g.pick([2, 9])
        shapes = g.pick([((), (), ()), (7, 7, ()), ((2, 1), 3, (2, 3)), (0, 0, 0)])
        yield call([g.array(s, dtype, 2 - reach, reach) for s in shapes], (3, 4, 5), mode)
    for mode in modes:
        yield call(g.array((3, 140_003), "int64", 0, 2), (3, 4, 5), mode)
    yield call([[3, 6, 6], [4, 5, 1]], (7, 6))
    yield call([2], 3)
    yield call([], ())
    yield call([0, 0], (3, 0), "wrap")
    yield call([g.array(0, "int64")], (0,))
    yield call([0, 0], (3,))
    yield call([0, 0], (2**62, 4))
    yield call([0, 0], (3, 3), ("wrap",))
    yield call([0], (3,), "reflect")


@cases("searchsorted")
def strings(g: Inputs) -> Calls:
    for v in g.string_arrays():
        yield call(np.sort(g.strings(30, v.dtype.kind)), v, g.pick(["left", "right"]))
