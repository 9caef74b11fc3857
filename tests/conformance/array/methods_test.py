"""Array's methods."""

import itertools

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    INTEGERS,
    LARGE_SHAPES,
    UNSIGNED,
    Calls,
    Compare,
    Inputs,
    bfloat16,
    call,
    cases,
)


@cases("ndarray.astype", compare=Compare.EXACT, sample=200, underflows=True)
def astype(g: Inputs) -> Calls:
    for source, target in itertools.product(DTYPES, repeat=2):
        # A float that the integer dtype cannot hold has no defined value, in NumPy or in C.
        defined = not (source in FLOATS and target in INTEGERS)
        low = 0 if target in UNSIGNED and not defined else -100
        for shape in ((), (0, 2), (131,), (3, 4, 5), g.pick(LARGE_SHAPES)):
            yield call(g.array(shape, source, low, 100, special=defined), target)
        if defined and source != "bool":
            bits = g.rng.integers(0, 256, 4096, np.uint8)
            yield call(bits.view(source), target)
    for source, target in itertools.product(("float32", "float64"), INTEGERS):
        limits = np.iinfo(target)
        yield call(g.array(99, source, limits.min * 0.99, limits.max * 0.99), target)


def cast_with_bfloat16(a: np.ndarray, dtype: str) -> np.ndarray:
    return bfloat16.nearest(a) if dtype == "bfloat16" else a.astype(dtype)


@cases("ndarray.astype", oracle=cast_with_bfloat16, compare=Compare.EXACT, bfloat16=False)
def astype_between_half_floats(g: Inputs) -> Calls:
    every_value = np.arange(2**16, dtype=np.uint16)
    yield call(every_value.view(np.float16), "bfloat16")
    yield call(bfloat16.from_bits(every_value), "float16")


@cases(
    "ndarray.view",
    oracle=lambda a, dtype: np.array(a, order="C").view(dtype),
    compare=Compare.EXACT,
    bfloat16=False,
)
def view(g: Inputs) -> Calls:
    for source, target in itertools.product(DTYPES, DTYPES[1:]):
        for shape in ((), (8,), (3, 8), (2, 3), (0, 8), (2000, 8)):
            yield call(g.array(shape, source), target)


@cases("ndarray.reshape", compare=Compare.EXACT)
def reshape(g: Inputs) -> Calls:
    for a in g.arrays():
        extents = [*g.rng.permutation(a.shape).tolist(), 1]
        yield call(a, extents)
        extents[g.integer(0, a.ndim)] = -1
        yield call(a, extents)
        yield call(a, g.pick([-1, (2, -1), (-1, -1), (a.size + 1,), ()]))


@cases("ndarray.transpose", compare=Compare.EXACT)
def transpose(g: Inputs) -> Calls:
    return map(call, g.arrays())


@cases("ndarray.item", oracle=lambda a, position: int(a.item(position)))
def item(g: Inputs) -> Calls:
    for a in g.arrays(special=False):
        yield call(a, g.integer(-a.size - 1, a.size))
