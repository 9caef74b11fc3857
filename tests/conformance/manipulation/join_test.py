"""One array from several."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Compare, Inputs, call, cases
from tests.conformance.harness.call import leaves


def companions(g: Inputs, a: np.ndarray, axis: int | None = None) -> list[np.ndarray]:
    """`a` and up to two more, of any dtype, whose shapes differ only along `axis`."""
    arrays = [a]
    for _ in range(g.integer(0, 2)):
        shape = list(a.shape)
        if axis is not None and a.ndim:
            shape[axis] = g.integer(0, 3)
        arrays.append(g.array(shape, g.pick([a.dtype.name, g.pick(DTYPES)])))
    return arrays


@cases("concatenate", "concat", compare=Compare.EXACT)
def concatenate(g: Inputs) -> Calls:
    for a in g.arrays():
        axis = g.axis(a.ndim)
        yield call(companions(g, a, axis), g.pick([axis, axis, None]))
    for dtype in DTYPES:
        yield call([g.array(2, dtype), g.pick([1, 0.5, True])], None)
    yield call([g.array(2, "int8"), 1], None, dtype="float32")
    yield call([g.array(2, "int8"), 0.5], None, dtype="int32")
    yield call([g.array((2, 3)), g.array((2, 3))], 2)


@cases("stack", compare=Compare.EXACT)
def stack(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(companions(g, a), g.axis(a.ndim + 1))
    yield call([g.array(3), g.array(3)], 2)


@cases("concatenate", "stack", "hstack", "vstack", "dstack", "column_stack", compare=Compare.EXACT)
def default_axis(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(companions(g, a))
    for shapes in [[(2, 3), (3,)], [(2,), (2, 3)], [(2, 3), (4, 5)], [(2,), (3,)], [(1,), ()], []]:
        yield call([g.array(shape) for shape in shapes])
    yield call([1, 2.5])
    yield call([[1, 2], [3, 4]])


@cases("concatenate", "stack", "hstack", "vstack", compare=Compare.EXACT)
def with_a_dtype(g: Inputs) -> Calls:
    for source, target in itertools.product(DTYPES, repeat=2):
        yield call([g.array((2, 3), source), g.array((2, 3), source)], dtype=target)


@cases("append", compare=Compare.EXACT)
def append(g: Inputs) -> Calls:
    for a in g.arrays():
        axis = g.axis(a.ndim)
        yield call(a, companions(g, a, axis)[-1], g.pick([axis, None]))
    for dtype, values in itertools.product(["int32", "float32", "float64"], [1.5, [[0.5, 2.0]]]):
        yield call(g.array(3, dtype), values)
    yield call(g.array((2, 3)), g.array(3), 0)


def has_lists_for_blocks(arrays: Any) -> bool:
    """A harder call may write a block as a list, which changes the depth."""
    return not all(isinstance(leaf, np.ndarray) for leaf in leaves(arrays))


@cases("block", compare=Compare.EXACT, too_hard=has_lists_for_blocks)
def block(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(companions(g, a, -1))
        yield call([[a, a], [a, a]])
        yield call([[[part]] for part in companions(g, a)])
    a, b = g.array((2, 2)), g.array((2, 1), "float32")
    yield call([[a, b], [g.array(2, "int8"), 1.5]])
    yield from map(call, ([1, 2], [], [[a], []], [[a], a], [[a, b], [a]]))
