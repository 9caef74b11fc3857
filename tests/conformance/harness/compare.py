"""When weft's result counts as NumPy's."""

import enum
from collections.abc import Iterator
from typing import Any

import numpy as np

from tests.conformance.harness import bfloat16
from tests.conformance.harness.call import show

# The only tolerances. Integers and bools are exact.
TOLERANCE = {"bfloat16": 2.0**-5, "float16": 2.0**-8, "float32": 1e-5, "float64": 1e-12}

_SMALLEST_NORMAL = {name: float(np.finfo(name).tiny) for name in ("float16", "float32", "float64")}
_SMALLEST_NORMAL["bfloat16"] = _SMALLEST_NORMAL["float32"]


class Compare(enum.Enum):
    """How floats compare. Dtype and shape must match, and but for SHAPE, NaN and infinities."""

    # Equal, with the signs of zeros: for functions that only move or choose elements.
    EXACT = enum.auto()
    # Within the tolerance of each expected element, with the signs of zeros.
    ELEMENTWISE = enum.auto()
    # Terms may cancel, so the tolerance also applies to the typical size of the results and inputs.
    CLOSE = enum.auto()
    # Values are not compared, whatever their dtype.
    SHAPE = enum.auto()


def finite_magnitudes(a: np.ndarray) -> np.ndarray:
    return np.abs(a[np.isfinite(a)]).astype(np.float64)


def flushed(leaf: Any) -> Any:
    """With zeros for the subnormals that arise in float32 or float64 arithmetic."""
    name = bfloat16.name_of(leaf.dtype) if isinstance(leaf, np.ndarray) else None
    if name not in ("bfloat16", "float32", "float64"):
        return leaf
    result = leaf.copy()
    result[abs(leaf) < _SMALLEST_NORMAL[name]] *= 0
    return result


def _agree(got: np.ndarray, want: np.ndarray, how: Compare, scale: Any) -> np.ndarray:
    if want.dtype.kind == "c":
        if how is not Compare.EXACT:  # A part that cancels is as accurate as the whole.
            sizes = np.nan_to_num(abs(want), posinf=0)
            typical = (sizes / sizes.size).sum() if how is Compare.CLOSE else 0
            how, scale = Compare.CLOSE, np.maximum(max(scale, typical), sizes)
        return _agree(got.real, want.real, how, scale) & _agree(got.imag, want.imag, how, scale)
    if want.dtype.kind != "f":
        return got == want
    name = bfloat16.name_of(want.dtype)
    got, want = got.astype(np.float64), want.astype(np.float64)
    agree = (got == want) | (np.isnan(got) & np.isnan(want))
    if how is not Compare.EXACT and not agree.all():
        floor = _SMALLEST_NORMAL[name]
        if how is Compare.CLOSE and (sizes := finite_magnitudes(want)).size:
            floor = np.maximum(scale, max(floor, (sizes / sizes.size).sum()))
        agree |= np.isfinite(want) & (abs(got - want) <= TOLERANCE[name] * (abs(want) + floor))
    if how is not Compare.CLOSE:
        agree &= (got != 0) | (want != 0) | (np.signbit(got) == np.signbit(want))
    return agree


def differences(got: Any, want: Any, how: Compare, scale: float = 0) -> Iterator[str]:
    """Yields what differs. `scale` is the typical size of the inputs."""
    if isinstance(want, list | tuple) and isinstance(got, list | tuple) and len(got) == len(want):
        for position, pair in enumerate(zip(got, want, strict=True)):
            yield from (f"result {position}: {text}" for text in differences(*pair, how, scale))
    elif isinstance(got, np.ndarray) and isinstance(want, np.ndarray):
        if (bfloat16.name_of(got.dtype), got.shape) != (bfloat16.name_of(want.dtype), want.shape):
            yield f"got {show(got)}, expected {show(want)}"
        elif how is not Compare.SHAPE and (wrong := ~_agree(got, want, how, scale)).any():
            at = tuple(np.argwhere(wrong)[0].tolist())
            first = f"at {at} got {got[at]}, expected {want[at]}"
            yield f"{wrong.sum()} of {wrong.size} differ; {first}"
    elif _plain(got) != _plain(want):
        yield f"got {show(got)}, expected {show(want)}"


def _plain(value: Any) -> str:
    """Spells a result that is not an array in weft: a bool, a number, a string or a dtype."""
    if isinstance(value, np.dtype):
        return bfloat16.name_of(value)
    plain = value.item() if isinstance(value, np.ndarray) and value.ndim == 0 else value
    # JavaScript cannot tell a whole float from an integer.
    return show(int(plain) if isinstance(plain, float) and plain.is_integer() else plain)
