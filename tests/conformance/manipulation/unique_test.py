"""The distinct elements of an array."""

import itertools

import numpy as np

from tests.conformance.harness import DTYPES, FLOATS, Calls, Compare, Inputs, call, cases
from tests.conformance.manipulation.half import via_float32

NAMES = ("unique", "unique_counts", "unique_inverse", "unique_all")


def with_repeats(g: Inputs) -> list[np.ndarray]:
    """Adding zero leaves no -0.0: which of the two zeros stands for both is not defined."""
    arrays = (np.trunc(a) + a.dtype.type(0) for a in g.arrays())
    return [g.arrange(np.asarray(a)) for a in arrays]


@cases(oracle={name: via_float32(getattr(np, name)) for name in NAMES}, compare=Compare.EXACT)
def flattened(g: Inputs) -> Calls:
    yield from (call(a) for a in with_repeats(g))
    yield from (call(a) for a in [g.array(140_003), [np.nan], [np.nan, 1.0, np.nan], 3])


@cases("unique_all", compare=Compare.EXACT)
def zeros_are_equal(g: Inputs) -> Calls:
    yield from (call(g.array(67, dtype, special=True)) for dtype in FLOATS)


@cases("unique", oracle=via_float32(np.unique), compare=Compare.EXACT)
def with_options(g: Inputs) -> Calls:
    for a in with_repeats(g):
        axis = g.pick([None, g.axis(a.ndim)]) if a.size < 9999 else None
        yield call(a, axis=axis, equal_nan=g.pick([False, True]))
    for dtype, shape in itertools.product(DTYPES, [(30, 3), (9000, 2, 2), (3, 0)]):
        rows = g.array(shape, "int8", -1, 1, layout="contiguous").astype(dtype)
        yield call(rows, axis=0)
        yield call(rows.T, axis=-1)
    yield call([[np.nan, 1.0], [0.0, 2.0], [np.nan, 1.0], [np.nan, 0.0]], axis=0)


@cases(
    "unique_values",
    oracle=via_float32(lambda x: np.unique(x, equal_nan=False)),
    compare=Compare.EXACT,
)
def in_ascending_order(g: Inputs) -> Calls:
    yield from map(call, with_repeats(g))


@cases(*NAMES)
def strings(g: Inputs) -> Calls:
    yield from map(call, g.string_arrays())


@cases("unique")
def rows_of_strings(g: Inputs) -> Calls:
    yield from (call(g.strings((300, 2), kind), axis=0) for kind in "US")
