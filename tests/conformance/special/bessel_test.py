"""The scaled Bessel functions."""

import numpy as np

from tests.conformance.harness import Calls, Compare, Inputs, cases, unary_calls, with_dtype
from tests.conformance.special.domains import evenly, every_magnitude, scipy


@cases(oracle=scipy("i0e", "i1e"), compare=Compare.ELEMENTWISE)
def usual(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from with_dtype(g, 1)


@cases(oracle=scipy("i0e", "i1e"), compare=Compare.ELEMENTWISE)
def whole_domain(_: Inputs) -> Calls:
    yield from evenly(-40, 40)
    yield from every_magnitude()
    yield from every_magnitude(np.negative)
