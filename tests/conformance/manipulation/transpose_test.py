"""Views that reorder the axes."""

import itertools

from tests.conformance.harness import Calls, Compare, Inputs, call, cases


@cases("transpose", "permute_dims", compare=Compare.EXACT)
def transpose(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a)
        yield call(a, [int(axis) - g.pick([0, a.ndim]) for axis in g.rng.permutation(a.ndim)])
    yield from (call(g.array((2, 3)), axes) for axes in [(0,), (0, 0), (0, 2), (0, 1, 2)])


@cases("swapaxes", "moveaxis", "rollaxis", compare=Compare.EXACT)
def two_axes(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.axis(a.ndim), g.axis(a.ndim))
    for first, second in itertools.product(range(-4, 5), repeat=2):
        yield call(g.array((2, 3, 4)), first, second)


@cases("moveaxis", compare=Compare.EXACT)
def several_axes(g: Inputs) -> Calls:
    for _ in range(120):
        yield call(g.array((2, 3, 4, 5)), g.axes(4), g.axes(4))
    yield call(g.array((2, 3)), (0, 0), (0, 1))


@cases("rollaxis", compare=Compare.EXACT)
def to_the_front(g: Inputs) -> Calls:
    yield from (call(g.array((2, 3, 4)), axis) for axis in range(-3, 3))


@cases("matrix_transpose", compare=Compare.EXACT)
def last_two(g: Inputs) -> Calls:
    yield from map(call, g.arrays())
