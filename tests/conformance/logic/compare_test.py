"""The six comparisons."""

import numpy as np

from tests.conformance.harness import Calls, Inputs, binary_calls, call, cases, with_dtype


@cases("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")
def comparisons(g: Inputs) -> Calls:
    yield from binary_calls(g)
    yield from with_dtype(g, 2)
    yield call(np.array([-1, 2**63 - 1, 2**62 + 1]), np.array([2**64 - 1, 2**63, 2**62], "uint64"))


@cases("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")
def strings(g: Inputs) -> Calls:
    for a in g.string_arrays():
        yield call(a, g.strings(g.broadcastable(a.shape), a.dtype.kind))
        yield call(a.reshape(-1, 1)[:40], a.ravel()[:40])
