"""Covariance and correlation."""

import itertools

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    far_from_zero,
    in_float64,
    near_the_limits,
)


@cases("cov", "corrcoef")
def variables(g: Inputs) -> Calls:
    shapes = [(), (7,), (1, 7), (7, 1), (3, 5), (0,), (0, 3), (2, 0), (2, 3, 4)]
    for dtype, shape, rowvar in itertools.product(DTYPES, shapes, (True, False)):
        m = g.array(shape, dtype, layout=g.pick(["contiguous", "transposed", "reversed"]))
        yield call(m, rowvar=rowvar)
        yield call(m, g.array(shape, g.pick(DTYPES), layout="strided"), rowvar=rowvar)
    for dtype in FLOATS:
        yield call(g.array((4, 9), dtype, special=True, layout="contiguous"))
        yield call(g.array((33, 4099), dtype, layout="transposed"))
    for dtype in ("int32", *FLOATS):
        yield call(g.array((3, 9), "int16", layout="contiguous"), dtype=dtype)
    yield call(g.array((2, 5)), g.array(4))


# Given a narrow dtype and weights, NumPy rounds on the way to its float64 result.
@cases("cov", too_hard=lambda m, *_, dtype=None, **__: dtype is not None)
def divisors_and_weights(g: Inputs) -> Calls:
    for bias, ddof, counted, weighted in itertools.product(
        (False, True), (None, 0, 2, 99), (False, True), (False, True)
    ):
        yield call(
            g.array((3, 9), g.pick(DTYPES), layout="transposed"),
            bias=bias,
            ddof=ddof,
            fweights=g.array(9, "int64", 1, 4) if counted else None,
            aweights=g.array(9, "float32", 0.5, 2) if weighted else None,
        )
    yield call(g.array((2, 3), "int16"), aweights=[1, 2, 3], dtype="float32")
    for weights in ([1, -1, 1], [0, 0, 0]):
        yield call(g.array((2, 3)), fweights=weights)
        yield call(g.array((2, 3)), aweights=weights)


# NumPy raises a RuntimeError, for which weft has no class.
@cases("cov", raises="ShapeError")
def weights_of_the_wrong_shape(g: Inputs) -> Calls:
    yield call(g.array((2, 3)), fweights=[1, 2])
    yield call(g.array((2, 3)), aweights=[[1, 2, 3]])


# NumPy raises a TypeError, but it is the values that are wrong.
@cases("cov", raises="ValueError")
def fractional_counts(g: Inputs) -> Calls:
    yield call(g.array((2, 3)), fweights=[1, 1.5, 2])


def related(a: np.ndarray) -> np.ndarray:
    """Rows that rise together, so that no covariance is near zero."""
    return np.sort(a, axis=1)


@cases(
    oracle={"cov": in_float64(np.cov), "corrcoef": in_float64(np.corrcoef)},
    compare=Compare.ELEMENTWISE,
)
def with_headroom(g: Inputs) -> Calls:
    for m in map(related, (*near_the_limits(g, (2, 67)), *far_from_zero(g, (2, 67)))):
        yield call(m)
        if g.name == "cov":
            yield call(m, aweights=g.array(67, "float32", 1e30, 2e30))
