"""Circular and hyperbolic functions."""

from tests.conformance.harness import (
    FLOATS,
    Calls,
    Inputs,
    binary_calls,
    call,
    cases,
    unary_calls,
    with_dtype,
)


@cases(
    "sin", "cos", "tan", "arctan", "sinh", "cosh", "tanh", "arcsinh", "arccosh", "deg2rad",
    "radians", "rad2deg", "degrees", "atan", "asinh", "acosh",
)  # fmt: skip
def unary(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from with_dtype(g, 1)


@cases("arcsin", "arccos", "arctanh", "asin", "acos", "atanh")
def defined_up_to_one(g: Inputs) -> Calls:
    yield from unary_calls(g, -1.1, 1.1)
    yield from with_dtype(g, 1, -1, 1)


@cases("sin", "cos", "tan")
def many_turns(g: Inputs) -> Calls:
    for dtype in FLOATS[1:]:
        for limit in (1e5, 1e30):
            yield call(g.array(999, dtype, -limit, limit))


@cases("arctan2", "atan2", "hypot")
def binary(g: Inputs) -> Calls:
    yield from binary_calls(g)
    yield from with_dtype(g, 2)
