"""Diagonals, and the matrices that are made from one."""

import itertools

from tests.conformance.harness import DTYPES, Calls, Compare, Inputs, call, cases


@cases("eye", compare=Compare.EXACT)
def eye(g: Inputs) -> Calls:
    for rows, columns, k in itertools.product((0, 1, 4), (None, 0, 1, 3, 6), range(-5, 7)):
        yield call(rows, columns, k, g.pick([None, *DTYPES]))
    yield from map(call, (3, 91, 400, -1))
    yield call(2, k=-(2**40))
    yield call(2**40, 2**40)


@cases("identity", compare=Compare.EXACT)
def identity(g: Inputs) -> Calls:
    yield from (call(n, g.pick([None, *DTYPES])) for n in (-1, 0, 1, 2, 90, 91, 400))


@cases("diag", "diagflat", compare=Compare.EXACT)
def diag(g: Inputs) -> Calls:
    for a in g.arrays():
        if a.size < 500 or (g.name, a.ndim) == ("diag", 2):
            yield call(a, g.integer(-4, 4))
    yield call(g.array(400))
    yield call([1, 2])
    yield call([1], 2**62)


def diagonals(g: Inputs) -> Calls:
    for a in g.arrays(ranks=(2, 3, 4)):
        yield call(a)
        for _ in range(3):
            yield call(a, g.integer(-4, 4), g.axis(a.ndim), g.axis(a.ndim))
    yield call(g.array(3))
    yield call(g.array((2, 2)), 0, 0, 2)
    yield call([[0.5, 2], [3, 4]], offset=2**30)


diagonal = cases("diagonal", compare=Compare.EXACT)(diagonals)


@cases("trace")
def trace(g: Inputs) -> Calls:
    yield from diagonals(g)
    for source, target in itertools.product(DTYPES, repeat=2):
        yield call(g.array((3, 4), source, low=0), dtype=target)


@cases("diag_indices", compare=Compare.EXACT)
def diag_indices(g: Inputs) -> Calls:
    yield from itertools.starmap(call, itertools.product((-1, 0, 3, 8193), (-1, 0, 1, 3)))
    yield call(4)


@cases("diag_indices_from", single=lambda arr: "int64", compare=Compare.EXACT)
def diag_indices_from(g: Inputs) -> Calls:
    yield from (call(g.array(shape)) for shape in [(3, 3), (2, 2, 2), (0, 0), (2, 3), (3,), ()])
