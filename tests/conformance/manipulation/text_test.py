"""An array as text."""

import numpy as np

from tests.conformance.harness import Calls, Inputs, call, cases


@cases("array_str", bfloat16=False)
def array_str(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a)
        yield call(a, max_line_width=g.integer(20, 120), precision=g.integer(0, 10))
    for suppress_small in [False, True]:
        yield call(np.array([1e-9, 1.0]), suppress_small=suppress_small)
