"""asarray, asfarray and copy."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import DTYPES, FLOATS, Calls, Compare, Inputs, call, cases


def as_floats(a: Any, dtype: str | None = None) -> np.ndarray:
    return np.asarray(a, dtype if dtype in FLOATS else np.float64)


def conversions(g: Inputs) -> Calls:
    yield from map(call, g.arrays())
    yield from map(call, (True, 3, 2.5, [], [[1, 2]], [0.5, 1], [1, [2]]))
    for source, target in itertools.product(DTYPES, repeat=2):
        yield call(g.array((2, 3), source, low=0), target)


asarray = cases("asarray", compare=Compare.EXACT)(conversions)
asfarray = cases("asfarray", oracle=as_floats, compare=Compare.EXACT)(conversions)


@cases("copy", compare=Compare.EXACT)
def copy(g: Inputs) -> Calls:
    yield from map(call, (*g.arrays(), 3, [0.5]))


def read_bytes(buffer: np.ndarray, *args: Any, **options: Any) -> np.ndarray:
    return np.frombuffer(buffer.tobytes(), *args, **options)


@cases(
    "frombuffer",
    oracle=read_bytes,
    single=lambda buffer, dtype="float64", *_: dtype,
    compare=Compare.EXACT,
    bfloat16=False,
    needs_float64=lambda *args: len(args) == 1,
)
def frombuffer(g: Inputs) -> Calls:
    for dtype, count, offset in itertools.product(DTYPES, (-1, 0, 2, 99), (0, 3, 8, 24, 25, -1)):
        yield call(g.array(24, "uint8", 0, 1 if dtype == "bool" else 60), dtype, count, offset)
    yield call(g.array((2, 3), "float32"))


@cases("from_strings", oracle=lambda strings, dtype=None: np.array(strings, dtype or "U"))
def from_strings(g: Inputs) -> Calls:
    for strings in ([], [""], ["b", "a longer one"], g.strings(67).tolist()):
        yield from (call(strings, dtype) for dtype in (None, "U", "U2", "U30"))
    yield from (call(["b", "bytes"], dtype) for dtype in ("S", "S2"))
