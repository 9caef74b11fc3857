"""pad, in every named mode."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    UNSIGNED,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
    in_float64,
    near_the_limits,
)

MOVING = ("constant", "edge", "reflect", "symmetric", "wrap", "maximum", "minimum")


def pairs(g: Inputs, ndim: int, low: int, high: int) -> Any:
    """Numbers in one of the forms that stand for a pair on each axis."""
    shape = g.pick([(), (1,), (2,), (ndim or 1, 1), (ndim or 1, 2), (ndim or 1, 2)])
    return g.rng.integers(low, high, shape, endpoint=True).tolist()


def widths(g: Inputs, a: np.ndarray) -> Any:
    """Small arrays of low rank get margins of many periods."""
    return pairs(g, a.ndim, 0, 20 if a.size < 100 and a.ndim < 3 else 3)


@cases("pad", compare=Compare.EXACT, sample=100)
def moved(g: Inputs) -> Calls:
    for a in g.arrays():
        for mode in MOVING if a.size < 1000 else [g.pick(MOVING)]:
            yield call(a, widths(g, a), mode)
        if a.size < 1000:
            yield call(a, widths(g, a), constant_values=pairs(g, a.ndim, 0, 9))
            extreme = g.pick(["maximum", "minimum"])
            yield call(a, widths(g, a), extreme, stat_length=pairs(g, a.ndim, 1, 4))
    yield from (call(g.array(3, dtype), 1, constant_values=1.75) for dtype in DTYPES)
    yield from (call(g.array(3), (9000, 5), mode) for mode in MOVING)
    for dtype, values in itertools.product(UNSIGNED, (-1, (-2, 300))):
        yield call(g.array(3, dtype), 1, constant_values=values)
    yield call([[1, 2]], np.array([[1, 0], [0, 2]]))


def averages_integers(array: np.ndarray, pad_width: object, mode: str, **_: object) -> bool:
    return array.dtype.kind != "f" and mode in ("mean", "median")


@cases("pad", sample=100, needs_float64=averages_integers)
def computed(g: Inputs) -> Calls:
    for a in g.arrays(special=False):
        options = [
            call("linear_ramp"),
            call("linear_ramp", end_values=pairs(g, a.ndim, 0, 9)),
            call(g.pick(["reflect", "symmetric"]), reflect_type="odd"),
            *(call(mode) for mode in ("mean", "median")),
            call(g.pick(["mean", "median"]), stat_length=pairs(g, a.ndim, 1, 4)),
        ]
        for option in options if a.size < 1000 else [g.pick(options)]:
            yield call(a, widths(g, a), *option.args, **option.kwargs)
    for mode in ("mean", "median", "linear_ramp"):
        yield call(g.array((4, 5), special=True), 2, mode)
    yield call(np.array([2**31 - 1, 2**31 - 3], "int32"), 1, "mean")


@cases("pad", compare=Compare.SHAPE)
def unspecified(g: Inputs) -> Calls:
    yield from (call(a, widths(g, a), "empty") for a in g.arrays(["int8", "float32"]))


@cases("pad")
def edge_cases(g: Inputs) -> Calls:
    a = g.array((2, 3))
    yield from (call(a, width) for width in (-1, 1.5, [], [1, 2, 3], [[1, 2]] * 3, 2**62))
    yield from (call(a, 1, mode, stat_length=0) for mode in ("maximum", "mean", "median"))
    yield call(a, 1, "mirror")
    yield call(a, 1, "edge", constant_values=1)
    yield call(a, 1, "constant", end_values=1)
    yield call(a, 1, "wrap", reflect_type="even")
    yield call(a, 1, "reflect", stat_length=1)
    yield call(a, 1, "mean", stat_length=-1)
    yield call(a, 1, constant_values=[1, 2, 3])
    yield call(g.array(2, "int8"), 1, constant_values=300)
    yield call(g.array((0, 2)), [[0, 0], [1, 2]], "wrap")


# The oracle would truncate a mean of integers, which `pad` rounds.
@cases(
    "pad", oracle=in_float64(np.pad), too_hard=lambda a, *_, **__: np.asarray(a).dtype.kind != "f"
)
def with_headroom(g: Inputs) -> Calls:
    for a in near_the_limits(g, 4):
        if a.dtype.kind == "f":
            yield from (call(a, 2, mode) for mode in ("mean", "median"))
            yield call(a, 2, "reflect", reflect_type="odd")
