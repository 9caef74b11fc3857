"""The functions that take callbacks, which from_function_rows.cc knows by the same names."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import NUMBERS, Calls, Compare, Inputs, call, cases

INDEX_FUNCTIONS: dict[str, Any] = {"last": lambda *indices: indices[-1], "less": lambda i, j: i < j}


def fromfunction(function: str, shape: Any, dtype: str | None = None) -> Any:
    return np.fromfunction(INDEX_FUNCTIONS[function], shape, dtype=dtype or float)


@cases("fromfunction", oracle=fromfunction, compare=Compare.EXACT)
def grids(g: Inputs) -> Calls:
    for shape in [(3,), (2, 3), (0, 2), (2, 1, 3, 2, 2), (97, 101)]:
        yield from (call("last", shape, dtype=dtype) for dtype in (None, g.pick(NUMBERS)))
    yield call("less", (3, 4))


@cases(
    "mask_indices", oracle=lambda n, mask_func, k=0: np.mask_indices(n, getattr(np, mask_func), k)
)
def masks(g: Inputs) -> Calls:
    yield from itertools.starmap(call, itertools.product((0, 1, 4), ("triu", "tril"), (-1, 0, 2)))
