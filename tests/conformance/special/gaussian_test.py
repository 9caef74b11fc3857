"""Integrals of the normal density, and their inverses."""

import numpy as np

from tests.conformance.harness import Calls, Compare, Inputs, cases, unary_calls, with_dtype
from tests.conformance.special.domains import evenly, every_magnitude, scipy

INTEGRALS = scipy("erfc", "ndtr", "log_ndtr")


@cases(oracle=INTEGRALS, compare=Compare.ELEMENTWISE)
def integrals(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from with_dtype(g, 1)


@cases(oracle=INTEGRALS, compare=Compare.ELEMENTWISE)
def integrals_into_the_tails(_: Inputs) -> Calls:
    yield from evenly(-4, 4)
    yield from evenly(-37.4, 26.5)  # Beyond these, SciPy's subnormal results are 0.
    yield from every_magnitude(lambda x: x[(x < 26.5) | (x > 40)])
    yield from every_magnitude(lambda x: -x[(x < 37.4) | (x > 40)])


@cases(oracle=scipy("erfinv", "ndtri"), compare=Compare.ELEMENTWISE)
def inverses(g: Inputs) -> Calls:
    yield from unary_calls(g, -1, 1)
    yield from with_dtype(g, 1, 0, 1)


@cases(oracle=scipy("erfinv", "ndtri"), compare=Compare.ELEMENTWISE)
def inverses_up_to_the_ends(_: Inputs) -> Calls:
    yield from evenly(-1.1, 1.1)
    yield from every_magnitude()
    yield from every_magnitude(lambda x: 1 - x)
    yield from every_magnitude(lambda x: 0.5 + x)


# Terms cancel at the median.
@cases(oracle=scipy("ndtri_exp"), compare=Compare.CLOSE)
def inverse_of_the_logarithm(g: Inputs) -> Calls:
    yield from unary_calls(g, -9, 1)
    yield from with_dtype(g, 1)


@cases(oracle=scipy("ndtri_exp"), compare=Compare.ELEMENTWISE)
def inverse_of_the_logarithm_in_the_tails(_: Inputs) -> Calls:
    yield from every_magnitude(lambda x: -x[abs(x - np.log(2)) > 0.05])
