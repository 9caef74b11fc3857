"""isin and in1d."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import DTYPES, INTEGERS, UNSIGNED, Calls, Inputs, call, cases


def members(g: Inputs) -> Calls:
    for a in g.arrays(low=-40, high=40):
        for count in (g.integer(0, 16), g.integer(17, 60)):
            test = g.array(count, a.dtype.name, -40, 40, special=True)
            shared = np.concatenate([test, a.ravel()[:3]])
            yield call(a, g.pick([test, shared]), invert=g.pick([False, True]))
    for left, right in itertools.product(DTYPES, repeat=2):
        test = np.rint(g.array(g.pick([(2, 3), (5, 6)]), right)).astype(right)
        # None wraps: NumPy takes two huge elements that round to one float for a match.
        yield call(np.arange(0 if left in UNSIGNED else -9, 9).astype(left), test)
    yield call(np.array([-1, 44, 300, 256], "int16"), np.arange(256, dtype="uint8"))
    yield call(g.array(140_003, "int32", 0, 10**5), g.array(50_000, "int32", 0, 10**5))
    for dtype in INTEGERS:  # Members at either end of the dtype, at both, and far apart.
        limits = np.iinfo(dtype)
        low = np.arange(40, dtype=dtype) + limits.min
        ends = np.concatenate([low, ~low])
        yield from (call(ends, test) for test in (low[1::2], ~low[1::2], ends[::3]))
    spread = g.array(140_003, "int64", -(2**40), 2**40)
    yield call(spread, spread[::7])
    # Ranges about the longest that a table holds.
    yield from (call(np.arange(last - 5, last + 5), [*range(19), last]) for last in range(118, 123))
    yield call(np.arange(50), np.arange(0, 100, 3), assume_unique=True)
    yield call(2, [1, 2])
    yield call([1, 2], 2)


def flattened(ar1: Any, ar2: Any, **options: bool) -> np.ndarray:
    return np.isin(ar1, ar2, **options).ravel()


isin = cases("isin")(members)
in1d = cases("in1d", oracle=flattened)(members)


@cases("isin")
def strings(g: Inputs) -> Calls:
    for a in g.string_arrays():
        yield call(a, np.append(a.ravel()[::3], g.strings(g.pick([0, 3, 30]), a.dtype.kind)))
