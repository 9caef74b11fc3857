"""The functions that take callbacks, which apply_rows.cc knows by the same names."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tests.conformance.harness import Calls, Compare, Inputs, call, cases

LINE_FUNCTIONS: dict[str, Callable[[np.ndarray], Any]] = {
    "first": lambda v: v[0],
    "reversed": lambda v: v[::-1],
    "table": lambda v: v[:2, None] < v[:3],
    "nonzero": np.flatnonzero,
}
AXIS_FUNCTIONS: dict[str, Callable[[np.ndarray, int], Any]] = {
    "first": lambda a, axis: np.take(a, 0, axis),
    "reversed": np.flip,
    "ravel": lambda a, axis: a.ravel(),
}
PIECES: dict[str, Callable[[np.ndarray], Any]] = {
    "double": lambda x: x + x,
    "half": lambda x: x / 2,
    "reversed": np.flip,
    "three": lambda x: 3,
}


@cases(
    "apply_along_axis",
    oracle=lambda func1d, axis, arr: np.apply_along_axis(LINE_FUNCTIONS[func1d], axis, arr),
    compare=Compare.EXACT,
)
def apply_along_axis(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(g.pick(["first", "reversed", "table"]), g.axis(a.ndim), a)
    for rows in [[[1, 1], [0, 1]], [[0, 1], [1, 1]]]:
        yield call("nonzero", 1, np.array(rows))


@cases(
    "apply_over_axes",
    oracle=lambda func, a, axes: np.apply_over_axes(AXIS_FUNCTIONS[func], a, axes),
    compare=Compare.EXACT,
)
def apply_over_axes(g: Inputs) -> Calls:
    for a in g.arrays(ranks=range(1, 5)):
        yield call(g.pick(["first", "reversed"]), a, g.pick([g.axis(a.ndim), g.axes(a.ndim)]))
    yield call("ravel", g.array((2, 3, 4)), 0)
    yield call("first", g.array((2, 3)), 2)


@cases(
    "piecewise",
    oracle=lambda x, condlist, funclist: np.piecewise(
        x, condlist, [PIECES.get(f, f) for f in funclist]
    ),
    compare=Compare.EXACT,
    # That piece itself divides integers, and so may give float32.
    too_hard=lambda x, condlist, funclist: "half" in funclist and np.asarray(x).dtype.kind == "i",
)
def piecewise(g: Inputs) -> Calls:
    for x in g.arrays(special=False):
        count = g.integer(1, 3)
        conditions = [g.array(x.shape, "bool") for _ in range(count)]
        yield call(
            x, conditions, [g.pick([*PIECES, 1, 2.5]) for _ in range(count + g.integer(0, 1))]
        )
    yield call(g.array(67, special=True), [g.array(67, "bool")], ["half", "double"])
    for shape in [(2,), (3,), (2, 3, 1)]:
        yield call(g.array((2, 3)), [g.array(shape, "bool")], ["double"])
    yield call(g.array(3), [g.array(3, "bool")], [1, 2, 3])
