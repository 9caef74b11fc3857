"""The dtypes that operations give."""

import itertools

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Inputs, call, cases


@cases("promote_types")
def pairs(g: Inputs) -> Calls:
    yield from (call(*pair) for pair in itertools.product(DTYPES, repeat=2))
    yield call("float33", "int8")


@cases("result_type", oracle=lambda arrays_and_dtypes: np.result_type(*arrays_and_dtypes))
def lists(g: Inputs) -> Calls:
    for dtype, number in itertools.product(DTYPES, (True, 1, -300, 0.5)):
        yield call([g.pick([dtype, g.array((), dtype)]), number])
    for _ in range(300):
        dtypes = [g.pick(DTYPES) for _ in range(g.integer(1, 4))]
        yield call([g.pick([dtype, g.array(2, dtype)]) for dtype in dtypes])
    yield from map(call, ([], [1], [True], [1, 0.5]))
