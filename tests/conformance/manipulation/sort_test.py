"""Sorting."""

from typing import Any

import numpy as np

from tests.conformance.harness import FLOATS, LARGE_SHAPES, Calls, Compare, Inputs, call, cases
from tests.conformance.manipulation.half import via_float32


def stable_argsort(a: Any, axis: int | None = -1, kind: str | None = None, **options: bool) -> Any:
    np.argsort(a, axis, kind, **options)  # For its errors.
    return np.argsort(a, axis, **options | {"stable": True})


def along_axes(g: Inputs, arrays: list[np.ndarray], **options: bool) -> Calls:
    for a in arrays:
        axis = g.pick([None, g.axis(a.ndim), g.axis(a.ndim)])
        yield call(a, axis, descending=g.pick([False, True]), **options)


@cases(oracle={"sort": via_float32(np.sort), "argsort": stable_argsort}, compare=Compare.EXACT)
def any_order_of_ties(g: Inputs) -> Calls:
    # Adding zero leaves no -0.0, whose place among the zeros only a stable sort defines.
    yield from along_axes(g, [g.arrange(np.asarray(a + a.dtype.type(0))) for a in g.arrays()])
    for kind in ["quicksort", "heapsort", "mergesort", "stable", "bubble"]:
        yield call(g.array((3, 5)), 0, kind)
    yield call(g.array((3, 5)))
    yield call(g.array((3, 5)), 2)
    yield call(g.array(5), kind="stable", stable=True)


@cases("sort", "argsort", compare=Compare.EXACT)
def stable(g: Inputs) -> Calls:
    special = [
        g.array(shape, dtype, special=True) for shape in LARGE_SHAPES[1:4] for dtype in FLOATS
    ]
    yield from along_axes(g, [*g.arrays(), *special], stable=True)
    yield call(g.array(67, special=True), kind="stable")


@cases("sort", "argsort")
def strings(g: Inputs) -> Calls:
    yield from along_axes(g, list(g.string_arrays()), stable=True)


@cases("lexsort", compare=Compare.EXACT)
def by_several_keys(g: Inputs) -> Calls:
    for a in g.arrays():
        keys = [a, *(g.array(a.shape, g.pick(["bool", "int8"])) for _ in range(g.integer(0, 2)))]
        yield call(keys, g.axis(a.ndim))
    yield call([g.array(67), g.strings(67)])
    yield from map(call, ([], [g.array(2), g.array(3)], [[3, 1, 2], [1, 1, 0]]))
