"""The shapes, dtypes, ranges and errors of the random functions."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import (
    EMPTY_SHAPES,
    FLOATS,
    INTEGERS,
    LARGE_SHAPES,
    SHAPES,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
)


def floats(shape: Any, dtype: str | None = None) -> np.ndarray:
    if dtype not in (None, *FLOATS):
        raise TypeError(dtype)
    return np.random.default_rng(0).random(shape).astype(dtype)


def shapes(g: Inputs) -> Calls:
    for shape in (5, -1, *SHAPES, *EMPTY_SHAPES, *LARGE_SHAPES):
        yield call(shape)
        yield call(shape, g.pick(FLOATS))
    yield call(3, "int32")


def in_unit_interval(result: np.ndarray, *_: Any, **__: Any) -> None:
    assert np.all((result >= 0) & (result < 1))


def is_standard(result: np.ndarray, *_: Any, **__: Any) -> None:
    values = result.astype(np.float64)
    if values.size > 1000:
        assert abs(values.mean()) < 5 / np.sqrt(values.size)
        assert abs(values.var() - 1) < 5 * np.sqrt(2 / values.size)


rand = cases("rand", oracle=floats, compare=Compare.SHAPE, check=in_unit_interval)(shapes)
randn = cases("randn", oracle=floats, compare=Compare.SHAPE, check=is_standard)(shapes)


def in_bounds(result: np.ndarray, low: Any, high: Any = None, *_: Any, **__: Any) -> None:
    low, high = (0, low) if high is None else (low, high)
    values = result.astype(object)
    assert np.all((values >= low) & (values < high))


def integers(low: Any, high: Any = None, size: Any = None, dtype: str = "int64") -> Any:
    return np.random.default_rng(0).integers(low, high, size, dtype)


@cases("randint", oracle=integers, compare=Compare.SHAPE, check=in_bounds)
def randint(g: Inputs) -> Calls:
    for size in (None, 5, -1, *SHAPES, *EMPTY_SHAPES, *LARGE_SHAPES):
        yield call(7, size=size)
    bounds = (-(2**63), -129, -128, 0, 2, 128, 256, 257, 2**31, 2**32 + 1, 2**63, 2**64 - 1)
    for low, high in itertools.combinations(bounds, 2):
        yield from (call(low, high, 20, dtype) for dtype in ("bool", *INTEGERS))
    yield call([0, 10], [[11], [99]])
    yield call([0, 10], 20, (3, 2))
    yield call([0, 10], 20, 3)
    yield call(3, 3)
    yield call(0, 0, 0)
    yield call(0, 2, dtype="float32")
