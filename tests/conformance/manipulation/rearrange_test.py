"""Reversing, turning and shifting."""

from tests.conformance.harness import Calls, Compare, Inputs, call, cases


@cases("flip", "fliplr", "flipud", "rot90", compare=Compare.EXACT)
def defaults(g: Inputs) -> Calls:
    yield from (call(a) for a in g.arrays())


@cases("flip", compare=Compare.EXACT)
def flip(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.pick([g.axis(a.ndim), g.axes(a.ndim)]))
    yield call(g.array((2, 3)), (0, -2))


@cases("rot90", compare=Compare.EXACT)
def rot90(g: Inputs) -> Calls:
    for a in g.arrays(ranks=range(2, 5)):
        yield call(a, g.integer(-5, 5), (g.axis(a.ndim), g.axis(a.ndim)))
    for axes in [(0,), (0, 1, 2), (0, 3), (-4, 1)]:
        yield call(g.array((2, 3, 4)), 1, axes)
    yield call(g.array(3))


@cases("roll", compare=Compare.EXACT)
def roll(g: Inputs) -> Calls:
    for a in g.arrays():
        axes = [g.axis(a.ndim) for _ in range(g.integer(1, 3))]
        shifts = [g.integer(-99, 99) for _ in axes]
        yield call(a, g.pick([shifts, shifts[0]]), g.pick([axes, axes[0], None]))
    for shift, axis in [((1, 2), (0, 1, 0)), (1, 2), (1, ()), (-(2**63), 1), (2**63 - 1, 1)]:
        yield call(g.array((2, 3)), shift, axis)
