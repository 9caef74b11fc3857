"""logical_and, logical_or, logical_xor and logical_not."""

from tests.conformance.harness import Calls, Inputs, binary_calls, cases, unary_calls, with_dtype


@cases("logical_and", "logical_or", "logical_xor")
def binary(g: Inputs) -> Calls:
    yield from binary_calls(g, -1, 1)
    yield from with_dtype(g, 2)


@cases("logical_not")
def unary(g: Inputs) -> Calls:
    yield from unary_calls(g, -1, 1)
    yield from with_dtype(g, 1)
