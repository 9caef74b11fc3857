"""What weft should give, derived from NumPy: also for the precision and the dtype it lacks."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tests.conformance.harness import bfloat16
from tests.conformance.harness.call import Call, leaves, map_leaves
from tests.conformance.harness.layout import Layout
from tests.conformance.harness.runner import Function

Oracle = Callable[..., Any]


def consult(oracle: Oracle, call: Call) -> Any:
    """The oracle's result with every number as an array, or the exception that it raised."""

    def to_array(leaf: Any) -> Any:
        return np.asarray(leaf) if isinstance(leaf, np.generic | int | float) else leaf

    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return map_leaves(to_array, oracle(*call.args, **call.kwargs))
    except Exception as error:
        return error


def weft_errors(error: Exception) -> tuple[str, ...]:
    """The classes that may stand for NumPy's. An AxisError is an IndexError."""
    match error:
        case IndexError():
            return ("IndexError",)
        case TypeError():
            return ("DTypeError",)
        case ValueError() | OverflowError() | ZeroDivisionError():
            return ("ValueError", "ShapeError")
        case MemoryError():
            return ("MemoryError",)
    return ()


def dtype_name(leaf: Any) -> str | None:
    """The dtype that an argument or a result has, or is."""
    if isinstance(leaf, np.ndarray | np.generic | np.dtype):
        return bfloat16.name_of(getattr(leaf, "dtype", leaf))
    return leaf if isinstance(leaf, str) else None


def mentions(value: Any, dtype: str) -> bool:
    return any(dtype_name(leaf) == dtype for leaf in leaves(value))


def convert(leaf: Any, dtype: np.dtype) -> Any:
    """An array, a dtype or a dtype's name, changed to `dtype`."""
    if isinstance(leaf, str):
        return bfloat16.name_of(dtype)
    if isinstance(leaf, np.dtype):
        return dtype
    with np.errstate(all="ignore"):
        return bfloat16.nearest(leaf) if dtype.metadata else np.asarray(leaf).astype(dtype)


def _replace(leaf: Any, old: str, new: np.dtype) -> Any:
    """Converts an argument that is of dtype `old`. An array keeps its layout."""
    if dtype_name(leaf) != old:
        return leaf
    converted = convert(leaf, new)
    return Layout.of(leaf).arrange(converted) if isinstance(leaf, np.ndarray) else converted


def _map_array_arguments(function: Function, call: Call, change: Callable[[Any], Any]) -> Call:
    arrays = {parameter.name for parameter in function.parameters if parameter.takes_arrays}
    named = function.named(call)
    values = [map_leaves(change, v) if name in arrays else v for name, v in named.items()]
    count = len(call.args)
    return Call(tuple(values[:count]), dict(zip(call.kwargs, values[count:], strict=False)))


@dataclass(frozen=True)
class Variant:
    """One way to run a case: what weft is given, and what NumPy is given for the same values."""

    precision: str
    weft: Call
    numpy: Call
    # NumPy's result for arguments of the right dtypes, whose dtypes weft's must have.
    typed: Any

    def expected(self, oracle: Oracle) -> Any:
        if self.numpy is self.weft and self.precision == "numpy":
            return self.typed
        return self._retype(consult(oracle, self.numpy))

    def expected_from_float64(self, oracle: Oracle) -> Any:
        """The result with less of NumPy's own rounding error in it."""
        wide = self.numpy
        for narrow in ("float16", "float32"):
            wide = wide.map(lambda leaf, old=narrow: _replace(leaf, old, np.dtype(np.float64)))
        return self._retype(consult(oracle, wide))

    def _retype(self, result: Any) -> Any:
        if isinstance(result, Exception) or isinstance(self.typed, Exception):
            return self.typed if isinstance(self.typed, Exception) else result
        return zip_results(
            lambda leaf, model: convert(leaf, getattr(model, "dtype", model)), result, self.typed
        )


def zip_results(function: Callable[[Any, Any], Any], result: Any, other: Any) -> Any:
    """Applies `function` to each array or dtype in `result` and its counterpart in `other`."""
    others = leaves(other)

    def visit(leaf: Any) -> Any:
        counterpart = next(others, leaf)
        return function(leaf, counterpart) if isinstance(leaf, np.ndarray | np.dtype) else leaf

    return map_leaves(visit, result)


def as_numpy(oracle: Oracle, call: Call) -> Variant:
    return Variant("numpy", call, call, consult(oracle, call))


def as_bfloat16(oracle: Oracle, function: Function, call: Call) -> Variant:
    """bfloat16 for float16. Values are NumPy's in float32, for inputs that bfloat16 holds."""
    call = _map_array_arguments(
        function, call, lambda x: bfloat16.nearest(x).item() if type(x) is float else x
    )
    weft = call.map(lambda leaf: _replace(leaf, "float16", bfloat16.DTYPE))
    numpy = weft.map(lambda leaf: _replace(leaf, "bfloat16", np.dtype(np.float32)))
    typed = consult(oracle, call)
    in_float32 = consult(oracle, numpy)

    # A result that is float16 either way, as for an int8 operand, owes nothing to bfloat16.
    def retype(leaf: Any, wide: Any) -> Any:
        follows = dtype_name(leaf) == "float16" and dtype_name(wide) != "float16"
        return convert(leaf, bfloat16.DTYPE) if follows else leaf

    return Variant("numpy", weft, numpy, zip_results(retype, typed, in_float32))


def as_single(oracle: Oracle, function: Function, call: Call, dtype: Oracle | None) -> Variant:
    """Precision::single, by one rule.

    A float64 result is float32 unless an argument is float64. An int64 result is int32 if it owes
    its width to Python's integers: if NumPy gives int32 once they are int32. Inputs are first cut
    to values that float32 holds, where it is float32 that they meet in.
    """
    typed = consult(oracle, call)
    has_float64 = mentions((call.args, call.kwargs), "float64")
    if not has_float64 and any(map(_is_float, [*call.leaves(), *leaves(typed)])):
        call = _map_array_arguments(function, call, _held_by_float32)

    def narrow_integer(leaf: Any) -> Any:
        return np.int32(leaf) if type(leaf) is int and -(2**31) <= leaf < 2**31 else leaf

    def retype(leaf: Any, narrow: Any) -> Any:
        if dtype and (stated := dtype(*call.args, **call.kwargs)):
            return convert(leaf, np.dtype(stated))
        if dtype_name(leaf) == "float64" and not has_float64:
            return convert(leaf, np.dtype(np.float32))
        return narrow if (dtype_name(leaf), dtype_name(narrow)) == ("int64", "int32") else leaf

    narrowed = typed
    if mentions(typed, "int64"):
        narrowed = consult(oracle, _map_array_arguments(function, call, narrow_integer))
    return Variant("single", call, call, zip_results(retype, typed, narrowed))


def _is_float(leaf: Any) -> bool:
    return type(leaf) is float or (dtype_name(leaf) or "").startswith("float")


def _held_by_float32(leaf: Any) -> Any:
    if type(leaf) is float:
        return convert(leaf, np.dtype(np.float32)).item()
    if isinstance(leaf, np.ndarray | np.generic) and leaf.dtype.kind in "iu" and leaf.itemsize > 2:
        _, bits = np.frexp(leaf.astype(np.float64))
        dropped = np.maximum(bits - 24, 0).astype(leaf.dtype)
        return Layout.of(np.asarray(leaf)).arrange(np.asarray(leaf >> dropped << dropped))
    return leaf
