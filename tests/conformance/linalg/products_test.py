"""The array API's forms of products and diagonals. Those outside `linalg` have more cases."""

import itertools

from tests.conformance.harness import DTYPES, Calls, Inputs, call, cases

PAIRS = [
    ((3,), (3,)),
    ((5, 3), (3,)),
    ((3, 3), (3, 3)),
    ((2, 1, 3), (4, 3)),
    ((2, 4, 3), (3, 3)),
    ((0,), (0,)),
    ((0, 3), (3,)),
    ((4,), (3,)),
    ((), (3,)),
]


@cases("linalg.matmul", "linalg.outer", "linalg.vecdot", "linalg.cross")
def two_operands(g: Inputs) -> Calls:
    for dtype, (left, right) in itertools.product(DTYPES, PAIRS):
        yield call(g.array(left, dtype), g.array(right, g.pick([dtype, g.pick(DTYPES)])))


@cases("linalg.vecdot", "linalg.cross")
def along_an_axis(g: Inputs) -> Calls:
    for axis, right in itertools.product((0, -2, 1, 2), ((3, 4), (3, 1), (3, 3, 4))):
        yield call(g.array((3, 4)), g.array(right), axis=axis)


@cases("linalg.tensordot")
def pairs_of_axes(g: Inputs) -> Calls:
    for axes in (0, 1, 2, ((0, -1), (2, 0)), (1, 1)):
        yield call(g.array((2, 3, 4)), g.array((4, 3, 2)), axes=axes)
    yield from (call(g.array((2, 3, 4), dtype), g.array((3, 4), dtype)) for dtype in DTYPES)


@cases("linalg.multi_dot")
def chains(g: Inputs) -> Calls:
    yield call([g.array(3), g.array((3, 5)), g.array((5, 2))])
    yield call([g.array((2, 3), "float32"), g.array(3, "float32")])
    yield call([g.array((2, 2))])


@cases("linalg.diagonal", "linalg.trace", "linalg.matrix_transpose")
def last_two_axes(g: Inputs) -> Calls:
    for dtype, shape in itertools.product(DTYPES, [(3, 4), (2, 4, 3), (2, 0, 3), (3,)]):
        yield call(g.array(shape, dtype))


@cases("linalg.diagonal", "linalg.trace")
def offsets(g: Inputs) -> Calls:
    yield from (call(g.array((2, 3, 4)), offset=offset) for offset in (-1, 2, 9))


@cases("linalg.trace")
def in_a_dtype(g: Inputs) -> Calls:
    yield from (call(g.array((2, 3, 3), "int8"), dtype=dtype) for dtype in ("int32", "float32"))
