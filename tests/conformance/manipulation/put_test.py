"""Writes that return the new array."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Compare, Inputs, call, cases


def on_a_copy(name: str) -> Any:
    def oracle(a: Any, *args: Any, **options: Any) -> np.ndarray:
        result = np.array(a, order="C")
        # putmask and place alone refuse an array that they would have to cast down.
        if name in ("putmask", "place"):
            args = (args[0], np.asarray(args[1], result.dtype))
        getattr(np, name)(result, *args, **options)
        return result

    return oracle


def writes(*names: str) -> Any:
    return cases(
        oracle={name: on_a_copy(name) for name in names},
        compare=Compare.EXACT,
        single=dtype_of_target,
        too_hard=mixes_dtypes,
    )


def dtype_of_target(a: Any, *_: Any, **__: Any) -> str | None:
    return a.dtype.name if isinstance(a, np.ndarray) else None


def mixes_dtypes(a: Any, *_: Any, **__: Any) -> bool:
    """A list would take its dtype from the values too."""
    return not isinstance(a, np.ndarray)


def values_for(g: Inputs, a: np.ndarray, shape: Any = None) -> np.ndarray:
    shape = g.pick([(), 1, 3, (2, 5), a.shape, 0]) if shape is None else shape
    return g.array(shape, g.pick([a.dtype.name, g.pick(DTYPES)]), 0, 9)


@writes("put")
def put(g: Inputs) -> Calls:
    for a in g.arrays():
        mode = g.pick(["raise", "wrap", "clip"])
        reach = a.size if mode == "raise" else a.size + 9
        indices = g.array(g.pick([(), 4, (2, 3), 0]), "int64", -reach, max(reach - 1, 0))
        yield call(a, indices, values_for(g, a), mode)
    yield from (call(g.array(3), ind, [1, 2]) for ind in ([0, 0], 3, np.array([0.0])))


@writes("put_along_axis")
def put_along_axis(g: Inputs) -> Calls:
    for a in g.arrays(ranks=range(1, 5)):
        axis = g.axis(a.ndim)
        indices = np.argsort(g.rng.random(a.shape), axis).take(
            range(a.shape[axis] // 2 + bool(a.size)), axis
        )
        yield call(a, indices, values_for(g, a, g.broadcastable(indices.shape)), axis)
    for indices, axis in [([1, 5], None), ([[3], [0]], 1), ([0], 1), ([[0.0]], 1)]:
        yield call(g.array((2, 3)), np.array(indices), 1.5, axis)


@writes("putmask", "place")
def masked(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(
            a, g.array(g.pick([a.shape, a.size]), g.pick(["bool", "int8"]), 0, 1), values_for(g, a)
        )
    yield call(g.array(3), [True, False], 1.5)


@writes("fill_diagonal")
def fill_diagonal(g: Inputs) -> Calls:
    shapes = [(3, 3), (2, 5), (7, 2), (4, 1), (3, 3, 3), (2, 3, 3), (0, 2), (3,), (97, 101)]
    for shape, dtype in itertools.product(shapes, DTYPES):
        a = g.array(shape, dtype)
        yield call(a, values_for(g, a), g.pick([False, True]))
