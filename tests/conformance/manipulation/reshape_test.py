"""The same elements under another shape."""

import itertools

import numpy as np

from tests.conformance.harness import DTYPES, SHAPES, Calls, Compare, Inputs, call, cases


@cases("ravel", "squeeze", "size", "atleast_1d", "atleast_2d", "atleast_3d", compare=Compare.EXACT)
def one_array(g: Inputs) -> Calls:
    yield from (call(a) for a in [*g.arrays(), 2, 0.5, [1, 2], [[True]]])


@cases(
    oracle={
        "atleast_1d": lambda a: np.atleast_1d(*a),
        "atleast_2d": lambda a: np.atleast_2d(*a),
        "atleast_3d": lambda a: np.atleast_3d(*a),
    },
    compare=Compare.EXACT,
    # Each is converted alone, as in the cases with one, so a list has no operand to follow.
    too_hard=lambda arrays: any(isinstance(a, list | float) for a in arrays),
)
def several_arrays(g: Inputs) -> Calls:
    yield call([g.array(shape, g.pick(DTYPES)) for shape in SHAPES])


@cases("reshape", compare=Compare.EXACT)
def reshape(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.pick([-1, a.size, a.shape[::-1], (1, -1), (-1, *a.shape[:1])]))
    for shape in [
        (),
        5,
        (4, -1),
        (-1, -1),
        (0, -1),
        (2**62, 2**62),
        (1,) * 63 + (6,),
        (1,) * 64 + (6,),
    ]:
        yield call(g.array((2, 3)), shape)


@cases("expand_dims", compare=Compare.EXACT)
def expand_dims(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.pick([g.axis(a.ndim + 1), g.axes(a.ndim + 2)]))
    for axis in [3, -4, (0, 0), (3, 0), tuple(range(63))]:
        yield call(g.array((2, 3)), axis)


@cases("squeeze", "size", compare=Compare.EXACT)
def chosen_axes(g: Inputs) -> Calls:
    for shape in [(1,), (1, 3, 1), (1, 0, 1), (1, 1, 1, 1)] * 4:
        yield call(g.array(shape, g.pick(DTYPES)), g.axes(len(shape)))
    for shape, axis in itertools.product([(), (1, 3)], [0, -1, 2]):
        yield call(g.array(shape), axis)
