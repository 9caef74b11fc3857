"""The gamma function and its relatives."""

import numpy as np
from scipy import special

from tests.conformance.harness import (
    Calls,
    Compare,
    Inputs,
    binary_calls,
    call,
    cases,
    unary_calls,
    with_dtype,
)
from tests.conformance.special.domains import evenly, every_magnitude, in_float64, scipy


@cases(oracle=scipy("gamma"), compare=Compare.ELEMENTWISE)
def gamma(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from with_dtype(g, 1)


@cases(oracle=scipy("gamma"), compare=Compare.ELEMENTWISE)
def gamma_until_it_overflows_or_vanishes(_: Inputs) -> Calls:
    yield from evenly(-170, 180)
    yield from evenly(-50, 50)
    yield from every_magnitude()
    yield from every_magnitude(lambda x: -x[x < 100])


@cases(oracle=scipy("gamma"), compare=Compare.EXACT, too_hard=lambda x: True)
def small_factorials_are_exact(_: Inputs) -> Calls:
    yield call(np.arange(1, 11, dtype=np.float32))
    yield call(np.arange(1, 18, dtype=np.float64))


def digamma(x: np.ndarray) -> np.ndarray:
    """SciPy's rounds pi x, which costs digits just above a negative pole."""
    reflected = special.digamma(1 - x) - np.pi / np.tan(np.pi * (x - np.rint(x)))
    return np.where((x < 0) & (x % 1 > 0), reflected, special.digamma(x))


LOGARITHMS = {**scipy("gammaln"), "special.digamma": in_float64(digamma)}


# Terms cancel at the zeros on the negative axis.
@cases(oracle=LOGARITHMS, compare=Compare.CLOSE)
def logarithms(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from with_dtype(g, 1)


@cases(oracle=LOGARITHMS, compare=Compare.CLOSE)
def among_the_negative_zeros(_: Inputs) -> Calls:
    yield from evenly(-6, 0)
    yield from evenly(-3000.3, -20)


@cases(oracle=scipy("gammaln", "digamma"), compare=Compare.ELEMENTWISE)
def away_from_the_negative_zeros(_: Inputs) -> Calls:
    yield from evenly(0, 12)
    yield from every_magnitude(lambda x: x[x < 1e305])
    yield from every_magnitude(lambda x: -x[x < 0.4])
    yield from every_magnitude(lambda x: -1 - x[(x > 1e-6) & (x < 0.4)])


@cases(oracle=scipy("digamma"), compare=Compare.ELEMENTWISE)
def beside_the_positive_zero(_: Inputs) -> Calls:
    yield from evenly(1.4616, 1.4617)


@cases(oracle=scipy("betaln"), compare=Compare.CLOSE)
def betaln(g: Inputs) -> Calls:
    yield from binary_calls(g, 0, 9)
    yield from with_dtype(g, 2, 0, 9)


@cases(oracle=scipy("betaln"), compare=Compare.CLOSE)
def betaln_of_either_sign(_: Inputs) -> Calls:
    for dtype in ("float32", "float64"):
        quarters = np.arange(-8, 12, 0.25, dtype)
        yield call(quarters[:, None], quarters)


def betaln_of_a_count(a: np.ndarray, n: np.ndarray) -> np.ndarray:
    """B(a, n) is (n - 1)! / (a (a + 1) ... (a + n - 1)). SciPy's loses digits if `a` is large."""
    return special.gammaln(n) - sum(np.log(a + k) for k in range(int(n)))


@cases("special.betaln", oracle=in_float64(betaln_of_a_count), compare=Compare.ELEMENTWISE)
def betaln_where_its_terms_cancel(_: Inputs) -> Calls:
    for dtype in ("float32", "float64"):
        yield from (call(np.geomspace(2, 1e30, 500).astype(dtype), n) for n in (1, 3, 4, 50))
