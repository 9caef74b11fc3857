"""Products of vectors, matrices and tensors."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    in_float64,
    runner,
)

PAIRS = [
    ((), ()),
    ((), (2, 3)),
    ((4,), ()),
    ((7,), (7,)),
    ((5,), (5, 3)),
    ((3, 5), (5,)),
    ((3, 5), (5, 4)),
    ((3, 5), (4, 5)),
    ((4,), (2, 4, 4)),
    ((2, 3, 4), (4,)),
    ((2, 3, 4), (4, 4)),
    ((3, 4), (2, 4, 4)),
    ((2, 1, 3, 5), (3, 5, 5)),
    ((2, 3, 3), (4, 3, 3)),
    ((0, 3), (3, 3)),
    ((2, 0), (0, 0)),
    ((0,), (0,)),
    ((3,), (4,)),
]


@cases("matmul", "dot", "inner", "outer", "kron")
def two_operands(g: Inputs) -> Calls:
    for dtype, (left, right) in itertools.product(DTYPES, PAIRS):
        yield call(g.array(left, dtype), g.array(right, g.pick([dtype, g.pick(DTYPES)])))
    for dtype in DTYPES:
        yield call(g.array((3, 3), dtype, special=True), g.array((3, 3), dtype, special=True))
        yield call(g.array((2, 3), dtype), g.pick([2, 0.5]))
    for dtype in ("int8", "int64", "float32", "float64"):
        size = 19 if g.name in ("outer", "kron") else 131
        yield call(g.array((size, size), dtype), g.array((size, size), dtype))
    yield call([[1, 2], [3, 4]], [5, 6])


@cases("matmul")
def matmul_in_a_dtype(g: Inputs) -> Calls:
    for given, asked in itertools.product(("bool", "int8", "float32"), ("int32", *FLOATS)):
        yield call(g.array((2, 3), given), g.array((3, 2), given), dtype=asked)


@cases("cross")
def vectors_of_three(g: Inputs) -> Calls:
    shapes = [((3,), (3,)), ((5, 3), (3,)), ((2, 1, 3), (4, 3)), ((0, 3), (3,)), ((4,), (3,))]
    for dtype, (left, right) in itertools.product(DTYPES, shapes):
        yield call(g.array(left, dtype), g.array(right, g.pick([dtype, g.pick(DTYPES)])))
    for dtype in FLOATS:
        yield call(g.array((9, 3), dtype, special=True), g.array((9, 3), dtype, special=True))
        yield call(g.array((40_001, 3), dtype), g.array((40_001, 3), dtype))
    for axisc in (0, 1, -1, 3):
        yield call(g.array((3, 2, 4)), g.array((2, 3, 4)), axisa=0, axisb=1, axisc=axisc)
    yield call(g.array((3, 5)), g.array((3, 5)), axisa=1, axis=0)
    yield call(g.array(2), g.array(2))
    yield call(g.array(3), g.array(3), axisa=1)
    yield call(1, g.array(3))


@cases("tensordot")
def pairs_of_axes(g: Inputs) -> Calls:
    for dtype in DTYPES:
        a = g.array((2, 3, 4), dtype)
        yield call(a, g.array((3, 4, 5), g.pick(DTYPES)))
        yield call(a, g.array((4, 2), dtype), g.pick([0, 1]))
        yield call(a, g.array((4, 5, 2), dtype), ((0, -1), (2, 0)))
        yield call(a, g.array((5, 3), dtype), (1, -1))
        yield call(a, g.array((2, 3, 4), dtype), 3)
    yield call(g.array((2, 0)), g.array((0, 3)), 1)
    yield call(g.array(()), g.array(()), 0)
    yield call(g.array((33, 9, 41)), g.array((41, 33, 17)), ((0, 2), (1, 0)))
    for axes in (3, -1, ((0, 0), (0, 1)), ((0, 1), (0,)), (2, 0), ((), ())):
        yield call(g.array((2, 2)), g.array((2, 2)), axes)
    yield call(g.array((2, 3)), g.array((2, 3)), 1)


@cases("matrix_power", oracle=np.linalg.matrix_power)
def powers(g: Inputs) -> Calls:
    for dtype, n in itertools.product(DTYPES, (0, 1, 2, 3, 6)):
        shape = g.pick([(3, 3), (1, 1), (0, 0), (2, 3, 3), (2, 1, 2, 2)])
        yield call(g.array(shape, dtype, 0, 1), n)
    yield call(g.array((4, 4), "int64"), 61)
    yield call(g.array((101, 101), "float32", 0, 0.1), 5)
    yield call(g.array((2, 3)), 2)
    yield call(g.array(3), 1)


@cases("matrix_power", oracle=np.linalg.matrix_power, raises="ValueError")
def negative_powers_are_left_to_linalg(g: Inputs) -> Calls:
    yield call(np.eye(2), -1)


def wraps_in_numpy(arrays: list[Any]) -> bool:
    """It multiplies two integer matrices in their own dtype, whatever the other factors are."""
    dtypes = [np.asarray(a).dtype for a in arrays]
    return len({*dtypes}) > 1 and sum(dtype.kind != "f" for dtype in dtypes) > 1


@cases("multi_dot", oracle=np.linalg.multi_dot, too_hard=wraps_in_numpy)
def chains(g: Inputs) -> Calls:
    for dtype, count in itertools.product(DTYPES, (2, 3, 4, 6)):
        extents = [g.integer(1, 5) for _ in range(count + 1)]
        shapes: list[tuple[int, ...]] = list(itertools.pairwise(extents))
        shapes[0] = shapes[0][g.integer(0, 1) :]
        shapes[-1] = shapes[-1][: g.integer(1, 2)]
        yield call([g.array(shape, dtype, 0, 1) for shape in shapes])
    yield call([g.array((2, 0)), g.array((0, 3), "int8"), g.array((3, 2), "float32")])
    yield call([g.array((2, 2))])
    yield call([g.array((2, 2)), g.array(2), g.array((2, 2))])
    yield call([g.array((2, 2)), g.array((2, 3)), g.array((2, 2))])


@cases("cross", oracle=in_float64(np.cross), compare=Compare.ELEMENTWISE)
def nearly_parallel_vectors(g: Inputs) -> Calls:
    a, b = np.array([[300, 400, 500], [302, 398, 504]])
    yield call(a.astype("float16"), b.astype("float16"))
    if runner().has_float64:
        yield call((a * 2.0**57).astype("float32"), (b * 2.0**57).astype("float32"))


@cases(
    "multi_dot",
    oracle=in_float64(np.linalg.multi_dot),
    compare=Compare.ELEMENTWISE,
    too_hard=lambda arrays: any(np.asarray(a).dtype.kind != "f" for a in arrays),  # They wrap.
)
def chains_with_headroom(g: Inputs) -> Calls:
    small = np.full((2, 2), 2.0**-10, "float16")
    for large in (np.full((2, 2), 300, "float16"), np.full((2, 2), 100, "int8")):
        yield call([large, large, small])
        yield call([small, large, large])


@cases("matrix_power", oracle=in_float64(np.linalg.matrix_power))
def powers_with_headroom(g: Inputs) -> Calls:
    yield call(np.eye(3, k=1, dtype="float16") * 300, 4)


@cases("vdot", "vecdot", "matvec", "vecmat")
def with_vectors(g: Inputs) -> Calls:
    more = [((2, 3), (3, 2)), ((2, 1, 3), (4, 3)), ((2, 3), (2, 3, 4)), ((2, 4, 3), (2, 3))]
    for dtype, (left, right) in itertools.product(DTYPES, [*PAIRS, *more, ((3, 1), (3, 3))]):
        yield call(g.array(left, dtype), g.array(right, g.pick([dtype, g.pick(DTYPES)])))
    yield call(g.array((131, 131), "float32"), g.array((131, 131), "float32"))


@cases("vecdot", "matvec", "vecmat")
def vectors_in_a_dtype(g: Inputs) -> Calls:
    for given, asked in itertools.product(("bool", "int8", "float32"), ("int32", *FLOATS[1:])):
        yield call(g.array((3, 3), given), g.array((3, 3), given), dtype=asked)


@cases("vecdot")
def along_an_axis(g: Inputs) -> Calls:
    for axis, right in itertools.product(range(-3, 3), [(3, 3, 3), (3, 3), (3,)]):
        yield call(g.array((3, 3, 3)), g.array(right), axis=axis, keepdims=g.pick([False, True]))
