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
        return np.asarray(leaf) if isinstance(leaf, np.generic | int | float | complex) else leaf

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


def replace_dtype(leaf: Any, old: str, new: np.dtype) -> Any:
    """Converts an argument that is of dtype `old`. An array keeps its layout."""
    if dtype_name(leaf) != old:
        return leaf
    converted = convert(leaf, new)
    return Layout.of(leaf).arrange(converted) if isinstance(leaf, np.ndarray) else converted


def map_array_arguments(function: Function, call: Call, change: Callable[[Any], Any]) -> Call:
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
    # Dtypes that NumPy may overflow or round inside, so that its result for float64 counts too.
    narrow: tuple[str, ...] = ("float16", "float32")

    def expected(self, oracle: Oracle) -> Any:
        if self.numpy is self.weft and self.precision == "numpy":
            return self.typed
        return self._retype(consult(oracle, self.numpy))

    def expected_from_float64(self, oracle: Oracle) -> Any:
        """The result with less of NumPy's own rounding error in it."""
        wide = self.numpy
        for narrow in self.narrow:
            wide = wide.map(lambda leaf, old=narrow: replace_dtype(leaf, old, np.dtype(np.float64)))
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
    call = map_array_arguments(
        function, call, lambda x: bfloat16.nearest(x).item() if type(x) is float else x
    )
    weft = call.map(lambda leaf: replace_dtype(leaf, "float16", bfloat16.DTYPE))
    numpy = weft.map(lambda leaf: replace_dtype(leaf, "bfloat16", np.dtype(np.float32)))
    typed = consult(oracle, call)
    in_float32 = consult(oracle, numpy)

    # A result that is float16 either way, as for an int8 operand, owes nothing to bfloat16.
    def retype(leaf: Any, wide: Any) -> Any:
        follows = dtype_name(leaf) == "float16" and dtype_name(wide) != "float16"
        return convert(leaf, bfloat16.DTYPE) if follows else leaf

    return Variant("numpy", weft, numpy, zip_results(retype, typed, in_float32))
