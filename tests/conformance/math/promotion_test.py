"""The dtypes that operations give."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Inputs, call, cases, dtype_name


@cases("promote_types")
def pairs(g: Inputs) -> Calls:
    yield from (call(*pair) for pair in itertools.product(DTYPES, repeat=2))
    yield call("float33", "int8")


def beside_a_float_dtype(items: list[Any]) -> str | None:
    """A dtype counts as an array that has it."""
    names = [dtype_name(item) for item in items]
    is_narrowed = {"float16", "float32"} & {*names} and "float64" not in names
    return "float32" if is_narrowed and np.result_type(*items) == np.float64 else None


@cases(
    "result_type",
    oracle=lambda arrays_and_dtypes: np.result_type(*arrays_and_dtypes),
    single=beside_a_float_dtype,
)
def lists(g: Inputs) -> Calls:
    for dtype, number in itertools.product(DTYPES, (True, 1, -300, 0.5)):
        yield call([g.pick([dtype, g.array((), dtype)]), number])
    for _ in range(300):
        dtypes = [g.pick(DTYPES) for _ in range(g.integer(1, 4))]
        yield call([g.pick([dtype, g.array(2, dtype)]) for dtype in dtypes])
    yield from map(call, ([], [1], [True], [1, 0.5]))


@cases("can_cast", bfloat16=False)
def casts(g: Inputs) -> Calls:
    for pair in [*itertools.product(DTYPES, repeat=2), ("U2", "U3"), ("U3", "U2")]:
        yield call(*pair)
        yield call(*pair, g.pick(["no", "equiv", "same_kind", "same_kind", "unsafe"]))
    yield call("int8", "int16", "careful")
