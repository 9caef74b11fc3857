"""Bits as bytes."""

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Compare, Inputs, call, cases

ORDERS = ("big", "little")


@cases("packbits", compare=Compare.EXACT)
def packbits(g: Inputs) -> Calls:
    for a in g.arrays(DTYPES, -1, 1):
        yield call(a, g.pick([None, g.axis(a.ndim)]), g.pick(ORDERS))
    yield call(np.ones(3, bool), bitorder="middle")


@cases("unpackbits", compare=Compare.EXACT)
def unpackbits(g: Inputs) -> Calls:
    for a in g.arrays(["uint8"] * 6, 0, 255):
        count = g.pick([None, None, 0, 3, 70, -3, -999]) if a.size else None
        yield call(a, g.pick([None, g.axis(a.ndim)]), count, g.pick(ORDERS))
    yield call(g.array(3, "int8"))
