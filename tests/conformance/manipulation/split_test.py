"""Several views from one array."""

from tests.conformance.harness import Calls, Compare, Inputs, call, cases


def cuts(g: Inputs) -> int | list[int]:
    return g.pick([g.integer(1, 4), [g.integer(-8, 8) for _ in range(g.integer(0, 3))]])


@cases("split", "array_split", compare=Compare.EXACT)
def along_an_axis(g: Inputs) -> Calls:
    for a in g.arrays(ranks=range(1, 5)):
        yield call(a, cuts(g), g.axis(a.ndim))
    yield call(g.array(4), 2, 1)


@cases("split", "array_split", "hsplit", "vsplit", "dsplit", compare=Compare.EXACT)
def along_the_default_axis(g: Inputs) -> Calls:
    for a in g.arrays(ranks=range(1, 5)):
        yield call(a, cuts(g))
    for sections in [3, [3], 0, -2, 7, [2**62, -(2**63)]]:
        yield call(g.array((6, 6, 6)), sections)


@cases("hsplit", "vsplit", "dsplit")
def a_scalar(g: Inputs) -> Calls:
    yield call(g.array(()), 1)


@cases("unstack", compare=Compare.EXACT)
def unstack(g: Inputs) -> Calls:
    yield from (call(a, axis=g.axis(a.ndim)) for a in g.arrays() if a.size < 999)
    yield call(g.array((2, 3)), axis=2)
