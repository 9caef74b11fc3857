"""What a dtype is, and what it can hold."""

import itertools
from typing import Any

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Inputs, call, cases

KINDS = (
    "bool", "signed integer", "unsigned integer", "integral", "real floating", "complex floating",
    "numeric",
)  # fmt: skip
FLOAT_LIMITS = (
    "bits", "eps", "epsneg", "max", "min", "smallest_normal", "smallest_subnormal", "tiny",
    "precision", "resolution", "nexp", "nmant", "maxexp", "minexp",
)  # fmt: skip


@cases("isdtype", oracle=lambda dtype, kind: np.isdtype(np.dtype(dtype), kind))
def kinds(g: Inputs) -> Calls:
    yield from itertools.starmap(call, itertools.product((*DTYPES, "complex64", "U2"), KINDS))
    for dtype in DTYPES:
        yield call(dtype, np.dtype(g.pick([dtype, "int8"])))
        yield call(dtype, (g.pick(KINDS), np.dtype("float32")))


def float_limits(dtype: str) -> list[Any]:
    return [getattr(np.finfo(dtype), name) for name in FLOAT_LIMITS]


def integer_limits(int_type: str) -> list[Any]:
    info = np.iinfo(int_type)
    return [np.array(value, int_type) for value in (info.bits, info.min, info.max)]


@cases(oracle={"finfo": float_limits, "iinfo": integer_limits}, bfloat16=False)
def limits(g: Inputs) -> Calls:
    yield from map(call, (*DTYPES, "complex64"))
