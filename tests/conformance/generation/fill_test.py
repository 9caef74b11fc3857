"""empty, and the arrays that are made like another."""

from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    EMPTY_SHAPES,
    LARGE_SHAPES,
    SHAPES,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
)


@cases("empty", compare=Compare.SHAPE)
def empty(g: Inputs) -> Calls:
    for shape in (0, 5, -1, (2**40, 2**40), *SHAPES, *EMPTY_SHAPES, *LARGE_SHAPES):
        yield call(shape)
        yield call(shape, g.pick(DTYPES))


def models(g: Inputs) -> Calls:
    for a in (*g.arrays(), 3, [0.5]):
        yield call(a)
        yield call(a, g.pick([None, *DTYPES]), shape=g.pick([None, 4, -1, *SHAPES]))


constants = cases("zeros_like", "ones_like", compare=Compare.EXACT)(models)
empty_like = cases("empty_like", compare=Compare.SHAPE)(models)


def does_not_fit(a: Any, fill_value: Any, *_: Any, **__: Any) -> bool:
    """NumPy wraps such a float, where weft refuses it as both do such an integer."""
    is_narrow = np.asarray(a).dtype.kind in "iu" and np.asarray(a).itemsize < 4
    return is_narrow and not isinstance(fill_value, np.ndarray)


@cases("full_like", compare=Compare.EXACT, too_hard=does_not_fit)
def full_like(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.pick([True, 3, 2.5, -0.0, 300]))
        # The oracle reaches bfloat16 through float32, so it would round a float64 twice.
        fill = g.array(g.broadcastable(a.shape), g.pick(DTYPES), low=0)
        yield call(a, fill.astype("float32").astype(fill.dtype), g.pick(DTYPES))
    yield call(g.array(3), [1, 2], shape=(3, 2))
    yield call(g.array(3), [1, 2])
