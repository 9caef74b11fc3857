"""asarray, asfarray and copy."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import DTYPES, FLOATS, Calls, Compare, Inputs, call, cases


def as_floats(a: Any, dtype: str | None = None) -> np.ndarray:
    return np.asarray(a, dtype if dtype in FLOATS else np.float64)


def conversions(g: Inputs) -> Calls:
    yield from map(call, g.arrays())
    yield from map(call, (True, 3, 2.5, [], [[1, 2]], [0.5, 1], [1, [2]]))
    for source, target in itertools.product(DTYPES, repeat=2):
        yield call(g.array((2, 3), source, low=0), target)


asarray = cases("asarray", compare=Compare.EXACT)(conversions)
asfarray = cases("asfarray", oracle=as_floats, compare=Compare.EXACT)(conversions)


@cases("copy", compare=Compare.EXACT)
def copy(g: Inputs) -> Calls:
    yield from map(call, (*g.arrays(), 3, [0.5]))
