"""Views that show an element more than once."""

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    EMPTY_SHAPES,
    SHAPES,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
)


@cases("broadcast_to", compare=Compare.EXACT)
def broadcast_to(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(g.array(g.broadcastable(a.shape), a.dtype.name), a.shape)
    for shape in [3, (), (0, 3), (2, 2), (-1, 3), (2**62, 2**62, 3), (0, 2**62, 2**62, 3)]:
        yield call(g.array(3), shape)
        yield call(2.5, shape)


@cases("broadcast_arrays", oracle=lambda args: np.broadcast_arrays(*args), compare=Compare.EXACT)
def broadcast_arrays(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(
            [g.array(g.broadcastable(a.shape), g.pick(DTYPES)) for _ in range(g.integer(1, 3))]
        )
    yield call([g.array(2), g.array(3)])
    yield call([g.array(2, "int8"), 0.5])
    yield call([])


@cases(
    "sliding_window_view", oracle=np.lib.stride_tricks.sliding_window_view, compare=Compare.EXACT
)
def sliding_window_view(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, [g.integer(0, min(extent, 2)) for extent in a.shape] or 1)
        yield call(a, g.integer(1, 3), g.axis(a.ndim))
    for window, axis in [
        ((2, 3), (1, -1)),
        ((4, 3), (1, 1)),
        (-1, 0),
        (2, None),
        (2, (0, 1)),
        (2, 2),
    ]:
        yield call(g.array((4, 5)), window, axis)


@cases("broadcast_shapes", oracle=lambda args: np.broadcast_shapes(*args))
def broadcast_shapes(g: Inputs) -> Calls:
    for shape in (*SHAPES, *EMPTY_SHAPES):
        yield call([g.broadcastable(shape) for _ in range(g.integer(1, 3))])
    yield from map(call, ([], [3, (2, 1)], [2, 3], [(-1,)]))
