"""Matrices whose condition leaves the comparison with NumPy to rounding alone."""

from collections.abc import Iterator, Sequence

import numpy as np

from tests.conformance.harness import DTYPES, Inputs

# Past 16 and 48, Eigen changes to its divide-and-conquer and blocked algorithms.
SQUARE = ((1, 1), (3, 3), (2, 5, 5), (2, 1, 3, 3), (0, 0), (0, 2, 2), (2, 0, 0), (20, 20))
OBLONG = ((5, 3), (3, 5), (1, 4), (2, 4, 2), (3, 0), (0, 3), (0, 3, 2), (40, 17), (18, 90))
LARGE_SQUARE = ((130, 130), (1000, 3, 3))
LARGE_OBLONG = ((150, 60), (3000, 3))


def dominant(g: Inputs, shape: Sequence[int], dtype: str = "float64") -> np.ndarray:
    """A positive diagonal outweighs the rest, so either triangle is positive definite."""
    diagonal = np.eye(*shape[-2:])
    noise = g.array(shape, dtype, -1, 1, layout="contiguous")
    values = diagonal if dtype == "bool" else noise + diagonal * (min(shape[-2:]) + 2)
    return g.arrange(np.broadcast_to(values, shape).astype(dtype), any_full_layout(g))


def any_full_layout(g: Inputs) -> str:
    return g.pick(["contiguous", "transposed", "reversed", "strided"])


def sweep(g: Inputs, *, square: bool) -> Iterator[np.ndarray]:
    """Dominant matrices of every dtype and many shapes."""
    shapes = SQUARE if square else SQUARE + OBLONG
    for dtype in DTYPES:
        yield from (dominant(g, g.pick(shapes), dtype) for _ in range(2))
    for shape in shapes + (LARGE_SQUARE if square else LARGE_SQUARE + LARGE_OBLONG):
        yield from (dominant(g, shape, dtype) for dtype in ("float32", "float64"))


def shuffled(g: Inputs, a: np.ndarray) -> np.ndarray:
    """`a` with its rows in another order and of either sign, so that elimination must pivot."""
    rows = a[..., g.rng.permutation(a.shape[-2]), :]
    if a.dtype.kind in "if":
        rows = rows * g.rng.choice([-1, 1], (a.shape[-2], 1)).astype(a.dtype)
    return g.arrange(rows, any_full_layout(g))


def of_rank(g: Inputs, shape: Sequence[int], rank: int) -> np.ndarray:
    """Exactly of that rank: the last rows are sums of two of the first."""
    basis = dominant(g, (*shape[:-2], rank, shape[-1]), "int32").astype(np.float64)
    picks = g.rng.integers(rank, size=(2, shape[-2] - rank))
    return np.concatenate([basis, basis[..., picks[0], :] + basis[..., picks[1], :]], -2)


def misshapen(g: Inputs) -> list[np.ndarray]:
    return [g.array(shape, layout="contiguous") for shape in [(), (3,), (2, 3)]]
