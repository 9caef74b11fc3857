"""Selection by rank."""

from typing import Any

import numpy as np

from tests.conformance.harness import DTYPES, FLOATS, Calls, Compare, Inputs, call, cases


def in_order(a: np.ndarray, axis: int) -> np.ndarray:
    return np.sort(a, axis, stable=True)


def is_partition(got: np.ndarray, a: Any, kth: Any, axis: int | None = -1) -> None:
    a, axis = (np.ravel(a), 0) if axis is None else (np.asarray(a), axis)
    want = in_order(a, axis).astype(got.dtype)
    np.testing.assert_array_equal(in_order(got, axis), want)
    for k in np.ravel(kth) if a.size else ():
        before, at, _ = np.split(got, k % a.shape[axis] + np.arange(2), axis)
        expected, wanted, _ = np.split(want, k % a.shape[axis] + np.arange(2), axis)
        np.testing.assert_array_equal(at, wanted)
        np.testing.assert_array_equal(in_order(before, axis), expected)


def partitions(got: np.ndarray, a: Any, kth: Any, axis: int | None = -1) -> None:
    a, axis = (np.ravel(a), 0) if axis is None else (np.atleast_1d(a), axis)
    assert (np.diff(np.sort(got, axis), axis=axis) == 1).all(), "not a permutation"
    is_partition(np.take_along_axis(a, got, axis), a, kth, axis)


def hard_lines(g: Inputs) -> list[np.ndarray]:
    """Long enough to be split, with runs, few values and mostly NaN among them."""
    n = 20_011
    lines = [g.array(n, dtype, -100, 100, special=True, layout="contiguous") for dtype in DTYPES]
    for dtype in FLOATS[1:]:
        ramp = np.arange(n, dtype=dtype)
        lines += [ramp, -ramp, ramp % 64, ramp * 0, np.where(ramp % 5 > 0, np.nan, ramp)]
    return [*lines, g.array((5, 1000), "float32"), g.array((1000, 5), "float64").T]


def ranks(g: Inputs) -> Calls:
    for a in [*g.arrays(), *hard_lines(g), g.strings(67)]:
        axis = g.pick([None, -1, g.axis(a.ndim)])
        n = max(a.size if axis is None or a.ndim == 0 else a.shape[axis], 1)
        several = [g.integer(-n, n - 1) for _ in range(3)]
        yield call(a, g.pick([several, several[0], g.pick([0, -1, n // 2])]), axis)
    yield from (call(g.array(3), kth) for kth in (3, -4, [0, 3]))


partition = cases("partition", compare=Compare.SHAPE, check=is_partition, sample=99)(ranks)
argpartition = cases("argpartition", compare=Compare.SHAPE, check=partitions, sample=99)(ranks)


def largest(x: Any, k: int, axis: int = -1) -> tuple[np.ndarray, np.ndarray]:
    """NumPy has no top_k. A stable sort of the reversed lines puts the earlier of equals last."""
    x = np.asarray(x)
    order = np.argsort(np.flip(x, axis), axis, stable=True)
    if not 0 <= k <= x.shape[axis]:
        raise ValueError(k)
    indices = x.shape[axis] - 1 - np.flip(order, axis).take(range(k), axis)
    return np.take_along_axis(x, indices, axis), indices


@cases("top_k", oracle=largest, compare=Compare.EXACT, sample=99)
def top_k(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.pick([0, 1, 2, 3]), g.axis(a.ndim))
    for a in [*hard_lines(g), g.strings(999)]:
        yield from (call(a, k) for k in (1, 7, a.shape[-1] // 3))
    yield from (call(g.array(3), k) for k in (-1, 3, 4))
