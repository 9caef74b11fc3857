"""NumPy's two Bessel functions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from tests.conformance.harness import Calls, Compare, Inputs, call, cases, unary_calls


def in_float64(function: Callable[[np.ndarray], np.ndarray]) -> Callable[[Any], np.ndarray]:
    """In the array's own dtype, NumPy rounds or overflows on the way."""
    return lambda x: np.asarray(function(np.asarray(x, float)), (np.asarray(x) * 1.0).dtype)


def i0(x: np.ndarray) -> np.ndarray:
    """NumPy's overflows a little before its result does."""
    root = np.exp(abs(x) / 2)
    return np.where(abs(x) < 700, np.i0(x), root * special.i0e(x) * root)


def sinc(x: np.ndarray) -> np.ndarray:
    """At the integers, NumPy's is the rounding error of pi x."""
    return np.where((x != 0) & (x % 1 == 0), 0, np.sinc(x))


@cases("i0", oracle=in_float64(i0), compare=Compare.ELEMENTWISE)
def modified(g: Inputs) -> Calls:
    yield from unary_calls(g)


@cases("i0", oracle=in_float64(i0), compare=Compare.ELEMENTWISE)
def until_it_overflows(_: Inputs) -> Calls:
    yield call(np.linspace(-95, 95, 3001, dtype=np.float32))
    yield call(np.linspace(-720, 720, 3001))


@cases("sinc", oracle=in_float64(sinc), compare=Compare.CLOSE)
def spherical(g: Inputs) -> Calls:
    yield from unary_calls(g)


@cases("sinc", oracle=in_float64(sinc), compare=Compare.ELEMENTWISE)
def between_its_zeros(_: Inputs) -> Calls:
    for dtype in ("float32", "float64"):
        yield call(np.linspace(-0.99, 0.99, 1001, dtype=dtype))
        yield call(np.geomspace(1e-30, 0.5, 100, dtype=dtype))
        yield call(np.arange(-500, 500, dtype=dtype) + 0.25)
