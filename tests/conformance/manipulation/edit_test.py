"""Removing and adding slices."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Compare, Inputs, call, cases


def places(g: Inputs, extent: int, last: int) -> Any:
    """An index, several or a mask, as Python's numbers or as an array."""
    drawn = [g.integer(-extent, max(last, 0)) for _ in range(g.integer(0, 4))]
    one = g.integer(-extent, max(last, 0))
    return g.pick([one, np.array(one), drawn, np.array(drawn, "int64"), g.array(extent, "bool")])


def lines(g: Inputs) -> list[tuple[np.ndarray, int | None, int]]:
    axes = [(a, g.pick([None, g.axis(a.ndim)])) for a in [*g.arrays(), g.strings((3, 4))]]
    return [(a, axis, a.size if axis is None or not a.ndim else a.shape[axis]) for a, axis in axes]


@cases("delete", compare=Compare.EXACT, sample=99)
def delete(g: Inputs) -> Calls:
    for a, axis, extent in lines(g):
        yield call(a, places(g, extent, extent - 1), axis)
    for obj in (3, -4, [0, 3], [0, 0], [[0], [2]], [True, False], [True, False, True], [0.5]):
        yield call(g.array((2, 3)), obj, 1)


@cases("insert", compare=Compare.EXACT, sample=99)
def insert(g: Inputs) -> Calls:
    for a, axis, extent in lines(g):
        value = g.strings(()) if a.dtype.kind == "U" else g.array((), g.pick(DTYPES), 0, 9)
        yield call(a, places(g, extent, extent), value, axis)
    objs = (1, np.array(-1), [1], np.array([2]), [3, 0], np.array([1, 1]), 4, [[0, 1]])
    for obj, shape, axis in itertools.product(objs, [2, 3, (2, 1), (2, 2), (2, 3)], (None, 0, 1)):
        yield call(g.array((2, 3)), obj, g.array(shape), axis)
    yield call(g.array((2, 3)), np.array([3]), 0.5, 0)


@cases(
    "trim_zeros",
    oracle=lambda filt, *rest, **options: np.trim_zeros(np.asarray(filt), *rest, **options),
    compare=Compare.EXACT,
)
def trim_zeros(g: Inputs) -> Calls:
    for a in g.arrays(ranks=range(1, 4)):
        padded = np.pad(
            g.pick([a, a, a, np.zeros_like(a)]), [(g.integer(0, 2), g.integer(0, 2))] * a.ndim
        ).astype(a.dtype)
        yield call(padded, g.pick(["fb", "f", "B", "bf"]), g.pick([None, g.axes(a.ndim)]))
    yield from (call([0, 1, 0], trim) for trim in ("fb", "", "ff", "x"))
    yield call(np.float32(0))
