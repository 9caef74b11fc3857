"""Einstein summation."""

import numpy as np

from tests.conformance.harness import DTYPES, FLOATS, Calls, Inputs, call, cases

EXPRESSIONS: list[tuple[str, list[tuple[int, ...]]]] = [
    ("", [()]),
    ("ji", [(2, 3)]),
    ("ii", [(4, 4)]),
    ("iji->ji", [(3, 2, 3)]),
    ("iii->i", [(3, 3, 3)]),
    ("ij->", [(3, 5)]),
    ("i,i", [(7,), (7,)]),
    ("a,B", [(2,), (3,)]),
    (",ij", [(), (2, 3)]),
    ("ij,jk", [(3, 4), (4, 5)]),
    (" i j , j k -> k i ", [(3, 4), (4, 5)]),
    ("ij,ij->i", [(3, 4), (3, 4)]),
    ("ij,jk->ik", [(3, 1), (4, 5)]),
    ("ij,ij->ij", [(1, 4), (3, 1)]),
    ("ij,jk->ik", [(3, 0), (0, 5)]),
    ("ij,jk->ik", [(3, 1), (0, 5)]),
    ("...ij,...jk", [(2, 1, 3, 4), (5, 4, 2)]),
    ("i...j,j...->...i", [(2, 3, 4), (4, 5, 1)]),
    ("...ii->...i", [(2, 3, 3)]),
    ("ij->...ji", [(2, 3)]),
    ("bhqd,bhkd->bhqk", [(2, 3, 4, 5), (2, 3, 6, 5)]),
    ("i,ij,j", [(3,), (3, 4), (4,)]),
    ("ab,cd,bc,de,ea", [(2, 3), (4, 2), (3, 4), (2, 3), (3, 2)]),
]

MISTAKES: list[tuple[str, list[tuple[int, ...]]]] = [
    ("ij,jk", [(2, 3), (4, 5)]),
    ("ii", [(2, 3)]),
    ("ii", [(1, 3)]),
    ("ij", [(2,)]),
    ("i", [(2, 2)]),
    ("i,j", [(2,)]),
    ("i", [(2,), (2,)]),
    ("i->ii", [(2,)]),
    ("i->j", [(2,)]),
    ("i1", [(2, 2)]),
    ("i..", [(2, 2)]),
    ("...i...", [(2, 2)]),
    ("i->i->i", [(2,)]),
    ("i-i", [(2,)]),
    ("...i->i", [(2, 2)]),
    ("...,...", [(2,), (3,)]),
]


def einsum(subscripts: str, operands: list[np.ndarray]) -> np.ndarray:
    return np.einsum(subscripts, *operands)


@cases("einsum", oracle=einsum)
def expressions(g: Inputs) -> Calls:
    for subscripts, shapes in EXPRESSIONS:
        for dtype in DTYPES:
            yield call(subscripts, [g.array(shape, dtype, 0, 2) for shape in shapes])
        yield call(subscripts, [g.array(shape, g.pick(DTYPES), 0, 2) for shape in shapes])
    for dtype in FLOATS:
        yield call("ij,jk", [g.array((3, 3), dtype, special=True) for _ in range(2)])
    yield call("bij,bkj->bki", [g.array((7, 131, 41), "float32") for _ in range(2)])
    yield call("ij,ij->j", [g.array((331, 409)) for _ in range(2)])
    for subscripts, shapes in MISTAKES:
        yield call(subscripts, [g.array(shape) for shape in shapes])


@cases("einsum", oracle=einsum)
def random_networks(g: Inputs) -> Calls:
    for _ in range(200):
        extents = {label: g.integer(1, 4) for label in "abcdE"}
        groups = [
            "".join(g.pick(list(extents)) for _ in range(g.integer(0, 4)))
            for _ in range(g.integer(1, 5))
        ]
        operands = []
        for group in groups:
            own = {label: g.pick([1, *[extent] * 4]) for label, extent in extents.items()}
            operands.append(g.array([own[label] for label in group], "int64"))
        used = sorted(set("".join(groups)))
        kept = "".join(g.rng.permutation(used)[: g.integer(0, len(used))])
        yield call(",".join(groups) + g.pick(["", "->" + kept]), operands)
