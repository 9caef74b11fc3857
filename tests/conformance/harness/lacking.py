"""The calls on integers past 2^24 that a device without float64 may refuse. No other may."""

from typing import Any

import numpy as np

from tests.conformance.harness.call import Call, leaves
from tests.conformance.harness.operands import is_array, is_written_out, operands
from tests.conformance.harness.runner import Function
from tests.conformance.harness.single import LARGEST_IN_FLOAT32, is_long

NO_FLOAT64 = "has no float64"

_PERIODIC = ["sin", "cos", "tan", "unwrap", "power", "pow"]
_DIVIDING = ["floor_divide", "remainder", "mod", "fmod", "divmod", "operator.remainder"]
_PRODUCTS = [
    *["dot", "inner", "matmul", "tensordot", "einsum", "multi_dot", "cross"],
    *["convolve", "correlate", "polymul", "polyval", "linalg.lstsq"],
    *["vdot", "vecdot", "matvec", "vecmat", "poly", "polydiv"],
]
_LINALG = [
    *["cho_solve", "cholesky", "cond", "cross", "det", "expm", "inv", "matmul", "matrix_power"],
    *["multi_dot", "slogdet", "solve", "solve_triangular", "tensordot", "tensorinv", "tensorsolve"],
    "vecdot",
]
_PRODUCTS += ["polyfit", "roots", *(f"linalg.{name}" for name in _LINALG)]
_BINNING = ["histogram", "histogram2d", "histogramdd", "histogram_bin_edges"]
# These refuse only some calls, such as those that mix large integers with floats.
_JOINING = [
    "diff",
    "index.add_at",
    "interp",
    "cov",
    "corrcoef",
    "pad",
    "linspace",
    "linspace_with_step",
    *["union1d", "intersect1d", "intersect1d_with_indices", "setxor1d"],
]
_REFUSING = {*_PERIODIC, *_DIVIDING, *_PRODUCTS, *_BINNING, *_JOINING, "compound.remainder"}

# These take a list as it is written, even if it would make a float64 array.
_COMPARING = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]
_EXACT = {"add", "subtract", "isin", "in1d", "searchsorted", "digitize", *_COMPARING}


def _has_large_integers(operand: Any) -> bool:
    if is_array(operand) and operand.dtype.kind == "f":
        return False
    return any((abs(np.asarray(x, float)) > LARGEST_IN_FLOAT32).any() for x in leaves(operand))


def _is_in_integers(result: Any) -> bool:
    return all(is_array(leaf) and leaf.dtype.kind != "f" for leaf in leaves(result))


def may_refuse_long_integers(function: Function, call: Call, expected: Any) -> bool:
    given = operands(function, call)
    # These two divide on the way to integers.
    meets_floats = not _is_in_integers(expected) or function.name in ("pad", "linspace")
    if function.name in _REFUSING and meets_floats and any(map(_has_large_integers, given)):
        return True
    lists = [x for x in given if is_written_out(x) and is_long(x)]
    return bool(lists) and (function.name not in _EXACT or not any(map(is_array, given)))
