"""For functions that must not overflow or drift inside when their result fits."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tests.conformance.harness.call import map_leaves
from tests.conformance.harness.inputs import Inputs, Shape
from tests.conformance.harness.oracle import Oracle, zip_results

NARROW_INTEGERS = ("int8", "uint8", "int16", "uint16")


def in_float64(function: Oracle) -> Oracle:
    """An oracle with the dtypes and errors of `function`, and its values for float64 arrays."""

    def widen(leaf: Any) -> Any:
        return leaf.astype(np.float64) if isinstance(leaf, np.ndarray) else leaf

    def oracle(*args: Any, **kwargs: Any) -> Any:
        typed = function(*args, **kwargs)
        exact = function(*map_leaves(widen, args), **map_leaves(widen, kwargs))
        return zip_results(
            lambda leaf, model: leaf.astype(model.dtype), map_leaves(np.asarray, exact), typed
        )

    return oracle


def near_the_limits(g: Inputs, shape: Shape, *, signed: bool = False) -> Iterator[np.ndarray]:
    """Arrays whose sums, differences or squares their dtype cannot hold."""
    ranges = [(dtype, np.iinfo(dtype).max) for dtype in NARROW_INTEGERS]
    ranges += [("float16", top) for top in (6e4, 300, 2e-4)]
    ranges += [("float32", top) for top in (3e38, 2e19, 1e-25)]
    for dtype, top in ranges:
        values = g.rng.uniform(0.6 * top, top, shape)
        if signed and not dtype.startswith("uint"):
            values *= g.rng.choice([-1, 1], shape)
        yield g.arrange(values.astype(dtype), g.pick(["contiguous", "transposed", "reversed"]))


def far_from_zero(g: Inputs, shape: Shape) -> Iterator[np.ndarray]:
    """Floats that differ only in their last bits, so that rounding their mean hides the spread."""
    for dtype, start in (("float16", 2**10), ("float32", 2**23)):
        yield (start + g.rng.integers(0, 4, shape)).astype(dtype)
