"""Triangles of a matrix, and their indices."""

import itertools

from tests.conformance.harness import DTYPES, SHAPES, Calls, Compare, Inputs, call, cases


@cases("tri", compare=Compare.EXACT)
def tri(g: Inputs) -> Calls:
    for rows, columns, k in itertools.product((-1, 0, 1, 4), (None, 0, 1, 6), range(-5, 7)):
        yield call(rows, columns, k, g.pick(DTYPES))
    yield from map(call, (3, 91, 400))
    yield call(2, 9000, 4000)


@cases("tril", "triu", compare=Compare.EXACT)
def triangles(g: Inputs) -> Calls:
    for a in g.arrays():
        if a.ndim != 1 or a.size < 500:
            yield call(a, g.pick([g.integer(-4, 4), 2**40, 0]))
    yield call(g.array((9000, 2)), -4000)
    yield call([[1, 2], [3, 4]])


@cases("tril_indices", "triu_indices", compare=Compare.EXACT)
def indices(g: Inputs) -> Calls:
    for n, k, m in itertools.product((-1, 0, 1, 4), range(-5, 7), (None, 0, 1, 6)):
        yield call(n, k, m)
    yield from map(call, (3, 91, 400))


@cases("tril_indices_from", "triu_indices_from", compare=Compare.EXACT)
def indices_from(g: Inputs) -> Calls:
    yield from (call(a, g.integer(-4, 4)) for a in g.arrays(ranks=(2,)))
    yield from (call(g.array(shape)) for shape in SHAPES)
