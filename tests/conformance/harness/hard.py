"""Turns a case on small, friendly numbers into cases that single precision could get wrong."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tests.conformance.harness.call import Call
from tests.conformance.harness.headroom import NARROW_INTEGERS
from tests.conformance.harness.inputs import Inputs
from tests.conformance.harness.operands import is_array, map_operands, operands
from tests.conformance.harness.runner import Function, runner
from tests.conformance.harness.single import is_long

OFFSETS = (1_700_000_000, 20_240_101, 2**24 + 1)  # A timestamp, a date, an id.
LARGEST = 250  # In elements, and in magnitude, of an operand that is changed.

type Change = Callable[[Inputs, Function, Call], Call]


def suits(function: Function, call: Call) -> bool:
    """Whether the call's arrays are small, hold small numbers, and are not cast down."""
    arrays = [x for x in operands(function, call) if is_array(x)]
    casts_down = any(type(x) is str and x in NARROW_INTEGERS for x in call.leaves())
    return (
        bool(arrays)
        and not casts_down
        and all(x.dtype.kind not in "cSU" for x in arrays)
        and all(0 < x.size <= LARGEST and (abs(x.astype(float)) <= LARGEST).all() for x in arrays)
    )


def _needs_an_array(function: Function) -> bool:
    """Whether the first operand is a C++ `Array`, as that of a method or of `+=` is."""
    return function.name.startswith(("ndarray.", "index.", "compound."))


def _stretched(a: np.ndarray, top: float) -> np.ndarray:
    values = a.astype(float)
    return np.asarray(np.trunc(values / (abs(values).max() or 1) * top))


def _map_arrays(function: Function, call: Call, change: Callable[[np.ndarray], Any]) -> Call:
    return map_operands(function, call, lambda x: change(np.asarray(x)) if is_array(x) else x)


def past_float32(g: Inputs, function: Function, call: Call) -> Call:
    """Whole numbers that float32 cannot hold, as int32, int64 or a list, and a fraction beside."""
    offset = g.pick(OFFSETS)

    def enlarge(operand: Any) -> Any:
        if g.rng.random() < 0.2:
            return operand
        if not is_array(operand):
            return operand + offset if type(operand) in (int, float) else operand
        whole = _stretched(operand, 99).astype(np.int64)
        # An offset would leave a matrix too ill-conditioned to compare even in float64.
        large = whole * 2_024_011 if function.name.startswith("linalg.") else whole + offset
        form = g.pick(["int32", "int32", "int64", "int32" if _needs_an_array(function) else "list"])
        listed = large.astype(float).tolist()
        if form == "list" and is_long(listed):
            return listed
        return np.asarray(large).astype(form.replace("list", "int32"))

    return map_operands(function, call, enlarge)


def literals_beside_float64(g: Inputs, function: Function, call: Call) -> Call:
    """One array becomes float64, and the others lists of numbers that float32 cannot hold."""
    count = sum(map(is_array, operands(function, call)))
    stays = iter(np.arange(count) == (0 if _needs_an_array(function) else g.integer(0, count - 1)))

    def rewrite(a: np.ndarray) -> Any:
        values = np.asarray(a.astype(float) * 1.1)
        return values if next(stays) else values.tolist()

    return _map_arrays(function, call, rewrite)


def literals_alone(g: Inputs, function: Function, call: Call) -> Call:
    """Every array becomes a list of numbers, so close to whole ones that float32 sees no gap."""

    def rewrite(a: np.ndarray) -> Any:
        whole = np.rint(a.astype(float))
        # This keeps their order, which `interp` and the searches rely on. Float64 adds such
        # fractions up exactly, so that the spread of equal ones is no rounding error.
        steps = np.rint(1024 * (a - whole + g.rng.uniform(-1, 1)))
        # A tiny matrix would get rank one, and factors that are not unique.
        is_tiny = abs(a.astype(float)).max() < 0.01
        return (a.astype(float) if is_tiny else whole + steps * 2.0**-37).tolist()

    return _map_arrays(function, call, rewrite)


def at_the_edges(g: Inputs, function: Function, call: Call) -> Call:
    """Values near the largest that a narrow integer or float16 holds."""
    dtype = g.pick([*NARROW_INTEGERS, "float16"])
    top = 60_000 if dtype == "float16" else np.iinfo(dtype).max

    def stretch(a: np.ndarray) -> np.ndarray:
        lowest = min(float(a.min()), 0) if dtype.startswith("uint") else 0
        return _stretched(a.astype(float) - lowest, top).astype(dtype)

    return _map_arrays(function, call, stretch)


def with_arrays(function: Function, call: Call) -> Call:
    """For an oracle or a check, which may take only arrays where NumPy takes lists too."""
    return map_operands(function, call, lambda x: np.array(x) if isinstance(x, list) else x)


def harder(g: Inputs, function: Function, calls: list[Call], count: int) -> Iterator[Call]:
    """`count` calls, made from some of `calls` in each way in turn, and more without arrays."""
    changes: list[Change] = [past_float32, literals_beside_float64, past_float32, at_the_edges]
    usable = [call for call in calls if suits(function, call)]
    for i in range(count if usable else 0):
        yield changes[i % len(changes)](g, function, g.pick(usable))
    if usable and runner().has_float64 and not _needs_an_array(function):
        for _ in range(math.ceil(count / len(changes))):
            yield literals_alone(g, function, g.pick(usable))
