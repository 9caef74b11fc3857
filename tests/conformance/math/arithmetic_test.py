"""Elementwise arithmetic."""

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    Calls,
    Inputs,
    binary_calls,
    call,
    cases,
    special_values,
    unary_calls,
    with_dtype,
)


@cases(
    "negative",
    "positive",
    "absolute",
    "abs",
    "sign",
    "reciprocal",
    "square",
    "sqrt",
    "cbrt",
    "fabs",
)
def unary(g: Inputs) -> Calls:
    yield from unary_calls(g)
    yield from with_dtype(g, 1)


@cases(
    "add", "subtract", "multiply", "divide", "true_divide", "floor_divide", "remainder", "fmod",
    "divmod", "power", "copysign", "gcd", "lcm", "mod", "pow",
)  # fmt: skip
def binary(g: Inputs) -> Calls:
    yield from binary_calls(g)
    yield from with_dtype(g, 2)


@cases("float_power", single=lambda *_, **__: "float64")
def always_float64(g: Inputs) -> Calls:
    yield from binary_calls(g)
    yield from with_dtype(g, 2)


@cases("power")
def powers(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.array(g.broadcastable(a.shape), a.dtype.name, 0, 5))
    for dtype in DTYPES:
        for exponent in (2, 2.0, 0.5, -1, -1.0, 1, 1.0, 0):
            yield call(np.append(special_values(dtype), g.array(9, dtype)), exponent)
