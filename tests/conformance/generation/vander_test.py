"""vander."""

from typing import Any

import numpy as np

from tests.conformance.harness import Calls, Inputs, call, cases


def default_dtype(x: Any, *_: Any, **__: Any) -> str | None:
    """NumPy widens narrow integers to its default integer, and weft to its own."""
    narrow = (
        np.can_cast(x.dtype, np.int32)
        if isinstance(x, np.ndarray)
        else np.asarray(x).dtype.kind == "i"
    )
    return "int32" if narrow else None


@cases("vander", single=default_dtype)
def vander(g: Inputs) -> Calls:
    for a in g.arrays(ranks=(1,)):
        yield call(a, g.integer(0, 5), increasing=g.pick([False, True]))
    yield from (call(g.array(shape)) for shape in ((), (0,), (1,), (7,), (2, 2)))
    yield call([1, 2, 3], increasing=True)
    yield call([1, 2], -1)
