"""What a file of cases needs. docs/testing.md describes how to write one."""

from collections.abc import Iterator

from tests.conformance.harness.call import Call, call
from tests.conformance.harness.cases import FULL, cases
from tests.conformance.harness.compare import TOLERANCE, Compare
from tests.conformance.harness.headroom import far_from_zero, in_float64, near_the_limits
from tests.conformance.harness.inputs import (
    DTYPES,
    EMPTY_SHAPES,
    FLOATS,
    INTEGERS,
    LARGE_SHAPES,
    LAYOUTS,
    NUMBERS,
    SHAPES,
    SIGNED,
    UNSIGNED,
    Inputs,
    special_values,
)
from tests.conformance.harness.oracle import dtype_name
from tests.conformance.harness.runner import runner
from tests.conformance.harness.ufuncs import binary_calls, unary_calls, with_dtype

type Calls = Iterator[Call]

__all__ = [
    "DTYPES", "EMPTY_SHAPES", "FLOATS", "FULL", "INTEGERS", "LARGE_SHAPES", "LAYOUTS", "NUMBERS",
    "SHAPES", "SIGNED", "TOLERANCE", "UNSIGNED", "Call", "Calls", "Compare", "Inputs",
    "binary_calls", "call", "cases", "dtype_name", "far_from_zero", "in_float64",
    "near_the_limits", "runner", "special_values", "unary_calls",
    "with_dtype",
]  # fmt: skip
