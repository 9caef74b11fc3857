"""SciPy as the oracle, and arguments that span a function's domain."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from tests.conformance.harness import Calls, call

POINTS = 3000


def scipy(*names: str) -> dict[str, Callable[..., Any]]:
    return {f"special.{name}": in_float64(getattr(special, name)) for name in names}


def in_float64(function: Callable[..., Any]) -> Callable[..., Any]:
    """The dtype is that of NumPy's float ufuncs, except that narrow integers give float32."""

    def oracle(*operands: Any, dtype: str | None = None) -> np.ndarray:
        result = (np.exp if len(operands) == 1 else np.hypot)(*operands, dtype=dtype).dtype
        has_floats = any(getattr(x, "dtype", np.dtype(int)).kind == "f" for x in operands)
        if result == np.float16 and not dtype and not has_floats:
            result = np.dtype(np.float32)
        wide = (np.asarray(x, result).astype(np.float64) for x in operands)
        return np.asarray(function(*wide)).astype(result)

    return oracle


def evenly(low: float, high: float) -> Calls:
    for dtype in ("float32", "float64"):
        yield call(np.linspace(low, high, POINTS).astype(dtype))


def every_magnitude(change: Callable[[np.ndarray], np.ndarray] = np.positive) -> Calls:
    """`change` of positive numbers from the least normal one up, at two scales."""
    for dtype in ("float32", "float64"):
        least = float(np.finfo(dtype).tiny)
        for low, high in ((least, 1 / least), (1e-17, 1e3)):
            yield call(change(np.geomspace(low, high, POINTS)).astype(dtype))
