"""Reads and writes through random indices."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FULL,
    INTEGERS,
    LARGE_SHAPES,
    NUMBERS,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
)

Index = tuple[Any, ...]

INVALID_RATE = 0.02
MOST_SELECTED = 400_000


def rarely(g: Inputs) -> bool:
    return g.rng.random() < INVALID_RATE


def random_slice(g: Inputs, extent: int) -> slice:
    def bound() -> int | None:
        return g.pick(
            [None, None, *[g.integer(-extent - 2, extent + 2)] * 4, g.pick([-1, 1]) << 62]
        )

    step = g.pick([None, None, None, 1, -1, 2, -2, 3, -7, g.pick([2**63 - 1, -(2**63)])])
    return g.pick([slice(None), *[slice(bound(), bound(), step)] * 3])


def random_integers(g: Inputs, extent: int, block: tuple[int, ...]) -> Any:
    shape = (4, 7) if rarely(g) else g.broadcastable(block)
    dtype = g.pick([d for d in (*INTEGERS, "int64", "int64") if np.iinfo(d).max > extent + 1])
    reach = max(extent, 1) + rarely(g)
    indices = g.array(shape, "float32" if rarely(g) else dtype, -reach, reach - 1)
    as_list = indices.ndim == 1 and indices.dtype.kind != "f" and g.integer(0, 3) == 0
    return indices.tolist() if as_list else indices


def random_mask(g: Inputs, shape: tuple[int, ...]) -> Any:
    if not shape:
        return g.pick([True, True, False, np.array(True), np.array(False)])
    if rarely(g):
        shape = (*shape[:-1], shape[-1] + 1)
    return g.arrange(g.rng.random(shape) < g.pick([0, 0.1, 0.5, 0.5, 0.9, 1]))


def random_index(g: Inputs, shape: tuple[int, ...]) -> Index:
    """Entries of every kind, now and then invalid. Index arrays mostly broadcast to one block."""
    block = g.pick([(), (1,), (3,), (3,), (2, 3), (2, 1, 4), (0,), (2, 0)])
    if math.prod(shape) > 8000:
        block = g.pick([block, (300,), (9000,), (120_000,)])
    kinds = ["integer", "slice", "slice", "newaxis", "ellipsis"]
    kinds += g.pick([[], ["integers"] * 3, ["mask"] * 2, ["integers", "integers", "mask"]])
    entries: list[Any] = []
    rest = [*shape, 1] if rarely(g) else list(shape)
    while g.rng.random() < (0.9 if rest else 0.3):
        match g.pick(kinds):
            case "newaxis":
                entries.append(None)
            case "ellipsis" if rarely(g) or not any(entry is ... for entry in entries):
                entries.append(...)
                del rest[: g.integer(0, len(rest))]
            case "mask":
                count = g.integer(0, len(rest))
                entries.append(random_mask(g, tuple(rest[:count])))
                del rest[:count]
            case "integer" if rest:
                reach = max(rest.pop(0), 1) + rarely(g)
                entries.append(g.integer(-reach, reach - 1))
            case "slice" if rest:
                entries.append(random_slice(g, rest.pop(0)))
            case "integers" if rest:
                entries.append(random_integers(g, rest.pop(0), block))
    if any(entry is ... for entry in entries):  # What follows an ellipsis ends at the last axis.
        entries += [slice(None)] * len(rest)
    return tuple(entries)


def selected_shape(shape: tuple[int, ...], index: Index) -> tuple[int, ...] | None:
    try:
        return np.empty(shape, "V0")[index].shape
    except (IndexError, ValueError):
        return None


def selections(
    g: Inputs, count: int, dtypes: tuple[str, ...] = DTYPES
) -> Iterator[tuple[np.ndarray, Index, tuple[int, ...] | None]]:
    """Arrays, of which one in eight is large, each with an index and the shape that it selects."""
    for number in range(count if FULL else count // 10):
        small = tuple(g.pick([1, 2, 3, 3, 4, 5, 5, 6] * 3 + [0]) for _ in range(g.integer(0, 4)))
        shape = g.pick((*LARGE_SHAPES, (7, 12, 11, 13))) if number % 8 == 0 else small
        index = random_index(g, shape)
        selected = selected_shape(shape, index)
        if math.prod(selected or ()) <= MOST_SELECTED:
            yield g.array(shape, g.pick(dtypes), -100, 100), index, selected


def value_for(g: Inputs, a: np.ndarray, selected: tuple[int, ...] | None) -> Any:
    """Mostly a value that fits. For an invalid index it always does, so that one thing is wrong."""
    if selected is None:
        return np.ones((), a.dtype)
    if rarely(g) and selected and all(selected):
        return np.ones((*selected[:-1], selected[-1] + 1), a.dtype)
    dtype = g.pick([a.dtype.name] * 3 + [g.pick(DTYPES)])
    return g.pick([g.array(g.broadcastable(selected), dtype, 0, 20)] * 4 + [g.pick([True, 3, 2.5])])


def writing(write: Callable[..., None]) -> Callable[..., list[np.ndarray]]:
    """Of duplicate indices NumPy lets the last in memory win, so it gets them in C order."""

    def in_c_order(entry: Any) -> Any:
        return np.array(entry, order="C") if isinstance(entry, np.ndarray) else entry

    def oracle(a: np.ndarray, index: Index, value: Any) -> list[np.ndarray]:
        write(changed := np.array(a), tuple(map(in_c_order, index)), in_c_order(value))
        return [changed, changed, a]

    return oracle


@writing
def assign(a: np.ndarray, index: Index, value: Any) -> None:
    a[index] = value


@writing
def add(a: np.ndarray, index: Index, value: Any) -> None:
    """`a[index] += value`, but for one element, where NumPy would add scalars and cast unsafely."""
    selected = np.array(a[index], order="C")
    selected += value
    a[index] = selected


def unbuffered(ufunc: np.ufunc) -> Callable[..., list[np.ndarray]]:
    """`ufunc.at`, but it casts as `+=` does: by the rule 'same_kind', and once for each element."""

    @writing
    def write(a: np.ndarray, index: Index, value: Any) -> None:
        selected = np.array(a[index])
        ufunc(selected, value, out=selected)  # For its errors.
        dtype = np.result_type(a, value)
        wide = a.astype(np.float64 if dtype.kind == "f" else dtype)
        values = np.broadcast_to(np.asarray(value, dtype), selected.shape)
        ufunc.at(wide, index, values.astype(wide.dtype))
        a[...] = wide

    return write


SUMS = {"index.add_at": unbuffered(np.add)}
EXTREMES = {"index.min_at": unbuffered(np.minimum), "index.max_at": unbuffered(np.maximum)}


@writing
def copy_within(a: np.ndarray, index: Index, source: Index) -> None:
    a[index] = np.array(a[source])


@cases("index.read", oracle=lambda a, index: a[index], compare=Compare.EXACT, sample=500)
def reads(g: Inputs) -> Calls:
    for a, index, _ in selections(g, 4000):
        yield call(a, index)
    for a in g.arrays():
        yield call(a, (random_mask(g, a.shape),))
    yield call(g.array(3), (slice(None, None, 0),))


@cases(
    "index.read_fused",
    oracle=lambda a, index, then: np.asarray((a + a)[index] + 1)[then],
    compare=Compare.ELEMENTWISE,
    sample=200,
    # Whether an overflow among the elements that are not read comes out depends on their number.
    too_hard=lambda a, *_: a.dtype == np.int32 and a.max() >= 2**30,
)
def reads_between_other_work(g: Inputs) -> Calls:
    for a, index, selected in selections(g, 1000, NUMBERS):
        if selected is not None:
            then = random_index(g, selected)
            if math.prod(selected_shape(selected, then) or ()) <= MOST_SELECTED:
                yield call(a, index, then)


@cases(oracle={"index.assign": assign, "index.add": add}, compare=Compare.ELEMENTWISE, sample=500)
def writes(g: Inputs) -> Calls:
    for a, index, selected in selections(g, 3000):
        yield call(a, index, value_for(g, a, selected))
    for a in g.arrays(NUMBERS):
        mask = random_mask(g, a.shape)
        yield call(a, (mask,), 7)
        yield call(a, (mask,), value_for(g, a, selected_shape(a.shape, (mask,))))


@cases(oracle=SUMS | EXTREMES, compare=Compare.ELEMENTWISE, sample=400)
def accumulations(g: Inputs) -> Calls:
    for a, index, selected in selections(g, 3000):
        yield call(abs(a), index, value_for(g, a, selected))  # No terms cancel.


@cases(oracle=SUMS | EXTREMES, compare=Compare.ELEMENTWISE, sample=200)
def duplicates_count_in_small_and_large_arrays(g: Inputs) -> Calls:
    for rows in (4, 3000):
        picks = np.array([2, -1, 2 - rows, rows - 1, 0, 2])
        indices = [
            (picks,),
            (slice(1, None), picks % 3),
            (picks, slice(None, None, -2), None, picks[:, None] % 2 - 1),
            (picks, 1, np.array([False, True])),
            (..., picks.reshape(2, 3), slice(None), 0),
        ]
        for dtype in DTYPES:
            for index in indices:
                a = g.array((rows, 3, 2), dtype, 0, 20)
                for other in (dtype, g.pick(DTYPES)):
                    yield call(a, index, g.array(a[index].shape, other, 0, 20))


@cases(oracle=SUMS | EXTREMES, compare=Compare.ELEMENTWISE, sample=200)
def accumulations_at_the_limits(g: Inputs) -> Calls:
    index = (np.array([0, 1, 1, 1]),)
    for size in (2, 3000):
        for dtype in ("float16", "float32", "float64"):
            a = np.resize(np.array([np.nan, 1], dtype), size)
            for values in ([1, 2, np.nan, 3], [1, np.inf, 2, -np.inf]):
                yield call(a, index, np.array(values, dtype))
        for values in ([0, 2**30, 2**30, 0], [0, 2**30, 2**30, -(2**30)], [0, -(2**31), -2, 0]):
            yield call(np.ones(size, "int32"), index, np.array(values, "int32"))
        for value in (100, 128):
            yield call(np.ones(size, "int8"), index, value)
        yield call(np.ones(size, "int32"), (np.array([0, size]),), 1)
        yield call(np.ones(size, "float32"), index, np.array([1e-9 - 1, 1e9, -1e9, 1]))
        yield call(np.ones(size, "float16"), (np.zeros(3000, "int32"),), 1)


@cases("index.assign", oracle=assign, compare=Compare.EXACT)
def assignments_drop_leading_ones(g: Inputs) -> Calls:
    for index in ((0,), (slice(None), 1), ([1, 0], 2), (...,)):
        a = g.array((2, 3))
        yield call(a, index, g.array((1, 1, *a[index].shape)))


@cases("index.assign", oracle=assign, compare=Compare.EXACT)
def numbers_must_fit_the_dtype(g: Inputs) -> Calls:
    for index in ((0,), (slice(None),), ([1, 0],), (np.array([True, False]),)):
        for value in (127, 128, -129, np.nan, np.inf):
            yield call(g.array(2, "int8"), index, value)
    yield call(g.array(2, "int8"), (...,), [1, 300])


@cases("index.copy_within", oracle=copy_within, compare=Compare.EXACT)
def overlapping_writes(g: Inputs) -> Calls:
    everything, backward = slice(None), slice(None, None, -1)
    for a in g.arrays(ranks=(1, 2, 3)):
        before = (everything,) * g.integer(0, a.ndim - 1)
        shuffled = g.rng.permutation(a.shape[len(before)])
        pairs = [(slice(1, None), slice(-1)), (everything, backward), (shuffled, everything)]
        for pair in pairs:
            target, source = g.pick([pair, pair[::-1]])
            yield call(a, (*before, target), (*before, source))
