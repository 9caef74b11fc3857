"""Operations on bits."""

import numpy as np

from tests.conformance.harness import (
    INTEGERS,
    Calls,
    Inputs,
    binary_calls,
    call,
    cases,
    unary_calls,
    with_dtype,
)


@cases("invert", "bitwise_invert", "bitwise_not")
def unary(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from with_dtype(g, 1)


@cases(
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    "left_shift",
    "right_shift",
    "bitwise_left_shift",
    "bitwise_right_shift",
)
def binary(g: Inputs) -> Calls:
    yield from binary_calls(g)
    yield from with_dtype(g, 2)


@cases("left_shift", "right_shift")
def counts_up_to_and_past_the_width(g: Inputs) -> Calls:
    for dtype in INTEGERS:
        yield call(g.array((9, 1), dtype, special=True), np.arange(70, dtype=dtype))


@cases("bitwise_count")
def counts(g: Inputs) -> Calls:
    yield from unary_calls(g)
    for dtype in INTEGERS:
        yield call(g.array(999, dtype, np.iinfo(dtype).min, np.iinfo(dtype).max))
