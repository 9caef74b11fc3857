"""What Precision::single should give, derived from NumPy by the rules of docs/numpy.md."""

import re
from typing import Any

import numpy as np

from tests.conformance.harness.call import Call, leaves, map_leaves
from tests.conformance.harness.operands import is_array, is_written_out, map_operands, operands
from tests.conformance.harness.oracle import (
    Oracle,
    Variant,
    consult,
    convert,
    dtype_name,
    map_array_arguments,
    mentions,
    replace_dtype,
    zip_results,
)
from tests.conformance.harness.runner import Function, runner

LARGEST_IN_FLOAT32 = 2**24  # Float32 holds every integer up to this.

# Parameters whose dtype has no bearing on that of the result.
_ONLY_COMPARED = {"condition", "rcond", "rtol", "tol"}

# Functions that only cast or shift integers, and so wrap int32 as NumPy does.
_WRAPPING = re.compile(
    r"(array|asarray|empty_like|full|full_like|concatenate|stack|hstack|vstack|left_shift|arange|linspace"
    r"|concat|bitwise_left_shift|ldexp|insert|put\w*|place|fill_diagonal|frombuffer"
    r"|linspace_with_step|logspace|geomspace|reciprocal|apply_along_axis"
    r"|index\.(assign|copy_within)|ndarray\.\w+|(operator|compound)\.left_shift)"
)


class Int32OverflowError(OverflowError):
    """NumPy would have had room in int64. The text must be part of weft's message."""


def as_single(oracle: Oracle, function: Function, call: Call, dtype: Oracle | None) -> Variant:
    """A float64 result is float32, unless an operand asks for float64.

    An int64 result is int32 if it owes its width to Python's integers: if NumPy gives int32 once
    they are int32. An int32 result that NumPy would give otherwise in int64 is an error.
    """
    given = operands(function, call)
    arguments = {name: x for name, x in function.named(call).items() if name not in _ONLY_COMPARED}
    has_float64 = mentions(arguments, "float64") or mentions(arguments, "complex128")
    keeps_float64 = has_float64 or _asks_for_float64(given)
    if not keeps_float64 and _rounds_literals(given):
        call = map_array_arguments(function, call, _held_by_float32)
    typed = consult(oracle, call)

    def narrow_integer(leaf: Any) -> Any:
        return np.int32(leaf) if type(leaf) is int and -(2**31) <= leaf < 2**31 else leaf

    def retype(leaf: Any, narrow: Any) -> Any:
        if dtype and (stated := dtype(*call.args, **call.kwargs)):
            return convert(leaf, np.dtype(stated))
        if dtype_name(leaf) == "float64" and not keeps_float64:
            return convert(leaf, np.dtype(np.float32))
        if dtype_name(leaf) == "complex128" and not keeps_float64:
            return convert(leaf, np.dtype(np.complex64))
        return narrow if (dtype_name(leaf), dtype_name(narrow)) == ("int64", "int32") else leaf

    narrowed = typed
    if mentions(typed, "int64"):
        narrowed = consult(oracle, map_array_arguments(function, call, narrow_integer))
    typed = zip_results(retype, typed, narrowed)
    if mentions(typed, "int32") and _overflows(oracle, function, call, typed):
        typed = Int32OverflowError("astype(int64)")
    return Variant("single", call, call, typed)


def _kind(operand: Any) -> str:
    return np.asarray(next(leaves(operand), 0.0)).dtype.kind


def _is_float_array(operand: Any) -> bool:
    return is_array(operand) and operand.dtype.kind in "fc"


def is_long(operand: Any) -> bool:
    """Whether it is or lists whole numbers, of which float32 would round one."""
    if not is_written_out(operand):
        return is_array(operand) and operand.dtype.kind in "iu" and operand.itemsize > 2
    numbers = [x for x in leaves(operand) if np.isfinite(float(x))]
    are_whole = all(type(x) is not float or (x.is_integer() and abs(x) < 2**53) for x in numbers)
    return are_whole and any(float(np.float32(x)) != x for x in numbers)


def _asks_for_float64(given: list[Any]) -> bool:
    def has_64_bit_axes(operand: Any) -> bool:
        if is_written_out(operand):
            return not _lists_floats(operand) and any(abs(x) >= 2**31 for x in leaves(operand))
        return is_array(operand) and operand.ndim > 0 and operand.dtype.name.endswith("int64")

    if any(map(_is_float_array, given)):
        return False
    lists_long_floats = any(_lists_floats(operand) and is_long(operand) for operand in given)
    if runner().has_float64:
        return lists_long_floats or any(map(has_64_bit_axes, given))
    return lists_long_floats and not any(is_array(x) and _kind(x) in "iu" for x in given)


def _lists_floats(operand: Any) -> bool:
    return is_written_out(operand) and any(type(x) is float for x in leaves(operand))


def _rounds_literals(given: list[Any]) -> bool:
    """Whether Python's floats meet in float32. Beside integers they keep their digits.

    So they do by themselves, if the device has float64.
    """
    if any(map(is_long, given)):
        return False
    if any(map(is_array, given)):
        return any(map(_is_float_array, given))
    return not runner().has_float64


def _held_by_float32(leaf: Any) -> Any:
    return convert(leaf, np.dtype(np.float32)).item() if type(leaf) is float else leaf


def _overflows(oracle: Oracle, function: Function, call: Call, typed: Any) -> bool:
    """A power may wrap int64 too, so float64 gives a second opinion."""
    if _WRAPPING.fullmatch(function.name) or mentions(call.args, "empty"):  # A mode of `pad`.
        return False

    def in_dtype(wide: np.dtype) -> Any:
        def widen(leaf: Any) -> Any:
            return replace_dtype(leaf, "int32", wide)

        widened = map_operands(function, call, lambda operand: map_leaves(widen, operand))
        kwargs = {name: widen(x) if name == "dtype" else x for name, x in widened.kwargs.items()}
        return consult(oracle, Call(widened.args, kwargs))

    return any(
        dtype_name(narrow) == "int32" and ((wide < -(2**31)) | (wide >= 2**31)).any()
        for name in (["int64", "float64"] if function.name in ("power", "pow") else ["int64"])
        for narrow, wide in zip(leaves(typed), leaves(in_dtype(np.dtype(name))), strict=False)
        if isinstance(wide, np.ndarray)
    )
