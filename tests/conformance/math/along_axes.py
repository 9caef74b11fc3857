"""The calls that every reduction should answer."""

from collections.abc import Iterable

import numpy as np

from tests.conformance.harness import Calls, Inputs, call


def along_axes(g: Inputs, arrays: Iterable[np.ndarray], *args: object, **options: object) -> Calls:
    """Each array over all its axes, over one, and over some. `args` come before the axis."""
    for a in arrays:
        yield call(a, *args, **options)
        for axis in (g.axis(a.ndim), g.axes(a.ndim)):
            yield call(a, *args, axis, keepdims=g.pick([False, True]), **options)
    for axis in (2, -3, (0, -2)):
        yield call(g.array((2, 3)), *args, axis, **options)


def with_missing_values(g: Inputs, dtype: str) -> np.ndarray:
    """A matrix with scattered NaNs, a row and a column of them, and a row with one number."""
    a = g.array(g.pick([(5, 7), (97, 101)]), dtype, layout="contiguous")
    a[g.rng.random(a.shape) < 0.3] = a[1] = a[2, 1:] = a[:, 3] = np.nan
    return g.arrange(a, g.pick(["contiguous", "transposed"]))
