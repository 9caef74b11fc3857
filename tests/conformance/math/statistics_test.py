"""Means and spreads."""

import functools
import itertools
from collections.abc import Callable, Iterator

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    INTEGERS,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    far_from_zero,
    in_float64,
    near_the_limits,
)
from tests.conformance.math.along_axes import along_axes, with_missing_values

SPREADS = ("var", "std", "nanvar", "nanstd")


def arrays(g: Inputs) -> Iterator[np.ndarray]:
    """The usual sweep, but with large integers of one sign: opposite limits cancel to noise."""
    yield from g.arrays(FLOATS)
    yield from g.arrays(("bool", *INTEGERS), special=False)
    for dtype in INTEGERS:
        yield g.array((3, 5), dtype, 0, min(np.iinfo(dtype).max, 2**60), layout="contiguous")


@cases("mean", "nanmean", *SPREADS)
def every_axis(g: Inputs) -> Calls:
    yield from along_axes(g, arrays(g))
    yield from map(call, (3, 0.5, [[1, 2], [3, 4]]))


# Deviations round in the input's dtype, which a float32 stand-in for bfloat16 cannot show.
# In an integer dtype, NumPy's sums of large values wrap.
@cases("mean", "nanmean", *SPREADS, bfloat16=False, too_hard=lambda *_, dtype: dtype not in FLOATS)
def in_another_dtype(g: Inputs) -> Calls:
    for source, target in itertools.product(DTYPES, repeat=2):
        yield call(g.array((3, 2), source, 0, 5), g.pick([None, 0]), dtype=target)


@cases(*SPREADS)
def degrees_of_freedom_and_known_means(g: Inputs) -> Calls:
    for dtype in DTYPES:
        a = g.array((3, 4), dtype, layout="transposed")
        yield from (call(a, 0, ddof=ddof) for ddof in (-1, 0.1, 1, 1.5, 3, 3.5, 4))
        yield call(a, 1, mean=np.mean(a, 1, keepdims=True))
        yield call(a, mean=0.5)
        yield call(a, mean=g.array(5))


@cases("nanmean", "nanvar", "nanstd")
def missing_values(g: Inputs) -> Calls:
    for dtype in FLOATS:
        yield from along_axes(g, [with_missing_values(g, dtype) for _ in range(3)])
        if g.name != "nanmean":
            yield call(with_missing_values(g, dtype), 1, ddof=1)


def averages(g: Inputs) -> Calls:
    yield from along_axes(g, (a for a in arrays(g) if a.size))
    for a in arrays(g):
        axes = g.axes(a.ndim)
        for axis, shape in ((g.pick([None, axes]), a.shape), (axes, [a.shape[i] for i in axes])):
            weights = g.array(shape, g.pick([a.dtype.name, *DTYPES]), 1, 3)
            yield call(a, axis, weights=weights, keepdims=g.pick([False, True]))
    yield call(g.array((2, 3)), 1, weights=[1, 0, -1])
    yield call(g.array((2, 3)), 0, weights=[1, 2, 3])
    yield call(g.array((2, 3)), weights=[1, 2, 3])


weighted = cases("average")(averages)
with_weights = cases("average_with_weights", oracle=functools.partial(np.average, returned=True))(
    averages
)


def exact(*names: str) -> dict[str, Callable[..., np.ndarray]]:
    return {name: in_float64(getattr(np, name)) for name in names}


@cases(oracle=exact("mean", "nanmean", *SPREADS), compare=Compare.ELEMENTWISE)
def with_headroom(g: Inputs) -> Calls:
    for a in (*near_the_limits(g, (5, 7)), *far_from_zero(g, (5, 7))):
        yield call(a, g.pick([None, 0, 1]))
        if g.name.startswith("nan") and a.dtype.kind == "f":
            yield call(np.where(np.eye(5, 7), np.nan, a), 1)
    yield call(g.array(140_003, "float16", 1, 9, layout="strided"))


@cases(oracle=exact(*SPREADS), compare=Compare.ELEMENTWISE)
def spreads_with_headroom(g: Inputs) -> Calls:
    for a in near_the_limits(g, (3, 67), signed=True):
        yield call(a, 1, ddof=1)
        yield call(a, mean=np.zeros((), a.dtype))


@cases(oracle=exact("average"), compare=Compare.ELEMENTWISE)
def averages_with_headroom(g: Inputs) -> Calls:
    for a, weights in zip(near_the_limits(g, (3, 7)), near_the_limits(g, 7), strict=True):
        yield call(a, 1, weights=weights)
