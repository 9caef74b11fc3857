"""Array's operators, each against the ufunc that NumPy's operator calls."""

from typing import Any

import numpy as np

from tests.conformance.harness import (
    Calls,
    Compare,
    Inputs,
    binary_calls,
    cases,
    unary_calls,
)

UNARY = ("positive", "negative", "invert", "logical_not")
COMPARISONS = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")
ASSIGNABLE = (
    *("add", "subtract", "multiply", "divide", "remainder"),
    *("bitwise_and", "bitwise_or", "bitwise_xor", "left_shift", "right_shift"),
)


def in_place(ufunc: np.ufunc) -> Any:
    def oracle(a: np.ndarray, b: Any) -> list[np.ndarray]:
        changed = ufunc(a, b, out=np.array(a))
        return [changed, changed, a]

    return oracle


@cases(oracle={f"operator.{name}": getattr(np, name) for name in UNARY})
def unary(g: Inputs) -> Calls:
    return unary_calls(g)


@cases(oracle={f"operator.{name}": getattr(np, name) for name in COMPARISONS + ASSIGNABLE})
def binary(g: Inputs) -> Calls:
    return binary_calls(g)


@cases(
    oracle={f"compound.{name}": in_place(getattr(np, name)) for name in ASSIGNABLE},
    compare=Compare.ELEMENTWISE,
)
def compound_assignment(g: Inputs) -> Calls:
    return (case for case in binary_calls(g) if isinstance(case.args[0], np.ndarray))
