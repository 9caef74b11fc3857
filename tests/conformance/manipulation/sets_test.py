"""Flattened arrays as sets."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Compare, Inputs, call, cases


def pairs(g: Inputs) -> list[tuple[np.ndarray, np.ndarray]]:
    """Adding zero leaves no -0.0: which of the two zeros stands for both is not defined."""

    def whole(a: np.ndarray) -> np.ndarray:
        return g.arrange(np.asarray(np.trunc(a) + a.dtype.type(0)))

    def partner(a: np.ndarray) -> np.ndarray:
        dtype = g.pick([a.dtype.name, a.dtype.name, g.pick(DTYPES)])
        return g.array(g.pick([0, 5, (3, 4)]), dtype, special=dtype == a.dtype.name)

    # NumPy may leave long float16 arrays out of order.
    numbers = [(whole(a), whole(partner(a))) for a in g.arrays() if a.size < 99 or a.itemsize > 2]
    return numbers + [(g.strings(30, kind), g.strings((2, 9), kind)) for kind in "USUS"]


def with_indices(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    return np.intersect1d(ar1, ar2, assume_unique, return_indices=True)


PROMISING = dict.fromkeys(["intersect1d", "setxor1d", "setdiff1d"]) | {
    "intersect1d_with_indices": with_indices
}


@cases(oracle={"union1d": None, **PROMISING}, compare=Compare.EXACT)
def any_arrays(g: Inputs) -> Calls:
    yield from itertools.starmap(call, pairs(g))
    yield call([3, 1, 3], [1, 2])


def has_duplicates(ar1: Any, ar2: Any, **_: Any) -> bool:
    return any(np.unique(a).size < np.size(a) for a in (ar1, ar2))


@cases(oracle=PROMISING, compare=Compare.EXACT, too_hard=has_duplicates)
def without_duplicates(g: Inputs) -> Calls:
    for dtype in DTYPES[1:]:
        a, b = (g.rng.permutation(20)[:12].astype(dtype) for _ in range(2))
        yield call(a, b, assume_unique=True)
