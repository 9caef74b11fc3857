"""What kind of number an element is."""

import numpy as np

from tests.conformance.harness import Calls, Inputs, call, cases, unary_calls, with_dtype


@cases("isfinite", "isinf", "isnan", "signbit")
def ufuncs(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from with_dtype(g, 1)
    yield call(np.array([-np.nan, np.nan, 5e-324, -5e-324]))


@cases("isneginf", "isposinf", "isscalar")
def others(g: Inputs) -> Calls:
    yield from unary_calls(g)
