"""The calls that every elementwise function and operator should answer."""

import itertools
from collections.abc import Iterator

from tests.conformance.harness import bfloat16
from tests.conformance.harness.call import Call, call
from tests.conformance.harness.inputs import DTYPES, Inputs, special_values

WEAK_SCALARS = (True, 0, 3, -2, 300, 2**40, 0.5, -0.0)


def unary_calls(g: Inputs, low: float = -9, high: float = 9) -> Iterator[Call]:
    """The usual sweep of arrays, every special value, and scalars and lists."""
    yield from map(call, g.arrays(DTYPES, low, high))
    yield from (call(special_values(dtype)) for dtype in DTYPES)
    yield from map(call, (True, 2, 0.5, [1, 2], [[0.5], [0.25]]))


def binary_calls(g: Inputs, low: float = -9, high: float = 9) -> Iterator[Call]:
    """Broadcasting, every pair of dtypes, every pair of special values, and weak scalars."""
    for a in g.arrays(DTYPES, low, high):
        b = g.array(g.broadcastable(a.shape), a.dtype.name, low, high)
        yield g.pick([call(a, b), call(b, a)])
    for left, right in itertools.product(DTYPES, repeat=2):
        yield call(g.array((2, 3), left, low, high), g.array(3, right, low, high))
    for dtype in DTYPES:
        yield call(special_values(dtype)[:, None], special_values(dtype))
        for scalar in WEAK_SCALARS:
            a = g.array(5, dtype, low, high)
            yield g.pick([call(a, scalar), call(scalar, a)])
    yield call(g.array((2, 3)), g.array(2))


def with_dtype(g: Inputs, arity: int, low: float = -9, high: float = 9) -> Iterator[Call]:
    """Every `dtype=` for operands of every dtype."""
    for source, target in itertools.product(DTYPES, repeat=2):
        operands = [g.array(5, source, low, high) for _ in range(arity)]
        if target == "float16":  # The stand-in for bfloat16 would not round them.
            operands = [bfloat16.nearest(a).astype(source) for a in operands]
        yield call(*operands, dtype=target)
