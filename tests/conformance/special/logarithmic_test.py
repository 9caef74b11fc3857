"""The terms of log-likelihoods."""

import numpy as np

from tests.conformance.harness import (
    Calls,
    Compare,
    Inputs,
    binary_calls,
    cases,
    unary_calls,
    with_dtype,
)
from tests.conformance.special.domains import evenly, every_magnitude, scipy


@cases(oracle=scipy("expit", "logit"), compare=Compare.ELEMENTWISE)
def unary(g: Inputs) -> Calls:
    yield from unary_calls(g, -1, 1)
    yield from with_dtype(g, 1, 0, 1)


@cases(oracle=scipy("expit"), compare=Compare.ELEMENTWISE)
def expit_into_the_tails(_: Inputs) -> Calls:
    yield from evenly(-700, 700)
    yield from every_magnitude()


@cases(oracle=scipy("logit"), compare=Compare.ELEMENTWISE)
def logit_at_the_ends_and_the_middle(_: Inputs) -> Calls:
    yield from evenly(0, 1)
    yield from every_magnitude(np.positive)
    yield from every_magnitude(lambda x: 1 - x)
    yield from every_magnitude(lambda x: 0.5 + x)


@cases(oracle=scipy("xlogy", "xlog1py"), compare=Compare.ELEMENTWISE)
def products(g: Inputs) -> Calls:
    yield from binary_calls(g)
    yield from with_dtype(g, 2)
