"""The parts of floats, and the gaps between them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    FLOATS,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    runner,
    special_values,
    unary_calls,
    with_dtype,
)


def whole_range(g: Inputs) -> Iterator[np.ndarray]:
    """For each dtype, random bits and the edges. A GPU may take subnormals for zero."""
    for dtype in FLOATS:
        info = np.finfo(dtype)
        edges = np.array([info.max, info.tiny, info.smallest_subnormal, 3 * info.tiny / 4], dtype)
        drawn = np.frombuffer(g.rng.bytes(9000 * edges.itemsize), dtype)
        a = np.concatenate([special_values(dtype), edges, -edges, drawn[np.isfinite(drawn)]])
        yield a[~(abs(a) < info.tiny / info.eps)] if runner().on_gpu else a


def has_other_floats(*args: Any, **_: Any) -> bool:
    """The result depends on the dtype, which single precision chooses otherwise than NumPy."""
    return not all(isinstance(a, np.ndarray) and a.dtype.kind == "f" for a in args)


@cases("frexp", "modf", compare=Compare.ELEMENTWISE)
def parts(g: Inputs) -> Calls:
    # In float32, the largest integers round up to a power of two before frexp splits them, so that
    # the mantissa stays under 1. tests/ops/spellings_test.cc checks that.
    for case in unary_calls(g):
        x = np.asarray(case.args[0])
        if g.name == "modf" or x.dtype.kind == "f" or (x.astype(float) < 2**24).all():
            yield case


@cases("frexp", "modf", compare=Compare.EXACT, bfloat16=False)
def parts_of_any_float(g: Inputs) -> Calls:
    yield from map(call, whole_range(g))


@cases("modf", compare=Compare.ELEMENTWISE)
def parts_in_a_dtype(g: Inputs) -> Calls:
    yield from with_dtype(g, 1)


@cases("ldexp")
def scaled(g: Inputs) -> Calls:
    for a in g.arrays():
        yield call(a, g.array(g.broadcastable(a.shape), g.pick(DTYPES), -5, 5))
    yield call(g.array(5, "float32"), 3)
    yield from (call(1.5, 3), call([0.1, 2.0], [3, 4]))
    yield call(g.array(5, "float32"), [1], dtype="float64")


@cases("ldexp", compare=Compare.EXACT, underflows=True)
def scaled_past_the_range(g: Inputs) -> Calls:
    for a in whole_range(g):
        reach = 5 * np.finfo(a.dtype).maxexp // 2
        yield call(a, g.array(a.shape, "int32", -reach, reach, layout="contiguous"))
        yield call(a[:20, None], np.array([2**62, -(2**63), 2**31, 0]))


def next_float(x1: Any, x2: Any, **options: Any) -> Any:
    """Of two zeros C gives the second, and so does NumPy except for float16."""
    result = np.nextafter(x1, x2, **options)
    return np.where(np.equal(x1, x2), x2, result).astype(result.dtype)


@cases(
    "nextafter",
    oracle=next_float,
    compare=Compare.EXACT,
    bfloat16=False,
    too_hard=has_other_floats,
    underflows=True,
)
def neighbours(g: Inputs) -> Calls:
    for a in whole_range(g):
        yield call(a[:, None], special_values(a.dtype.name))
        yield call(a, np.inf)
    for dtype in ("bool", "int8", "int16", *FLOATS):
        yield call(g.array((2, 3), dtype), g.array(3, "float16"), dtype=g.pick([None, "float64"]))


def gap(x: Any, **options: Any) -> Any:
    """For negative float16 alone, NumPy steps toward zero."""
    result = np.spacing(np.abs(x), **options)
    return (
        np.where(x < 0, -result, result) if result.dtype == np.float16 else np.spacing(x, **options)
    )


@cases(
    "spacing",
    oracle=gap,
    compare=Compare.EXACT,
    bfloat16=False,
    too_hard=has_other_floats,
    underflows=True,
)
def gaps(g: Inputs) -> Calls:
    yield from map(call, whole_range(g))
    for dtype in ("int8", "int16", *FLOATS):
        yield call(g.array((2, 3), dtype), dtype=g.pick([None, "float64"]))
