"""Matrices whose condition leaves the comparison with NumPy to rounding alone."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from tests.conformance.harness import DTYPES, TOLERANCE, Inputs, runner

# The larger ones reach the divide-and-conquer and blocked algorithms.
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


def around_blocks(g: Inputs) -> Iterator[np.ndarray]:
    """Dominant matrices and stacks, on both sides of each size at which a kernel changes."""
    for n in (2, 7, 8, 9, 15, 16, 17, 32, 33, 47, 64, 65, 129, 200, 333):
        leading = g.pick([(), (3,), (2, 17)]) if n < 50 else ()
        yield dominant(g, (*leading, n, n), g.pick(["float32", "float64"]))


def systems(g: Inputs) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Dominant matrices, with right-hand sides of every form."""
    for a in sweep(g, square=True):
        n, leading = a.shape[-1], g.broadcastable(a.shape[:-2])
        shape = g.pick([(n,), (*leading, n, 2), (2, 1, *a.shape[:-2], n, 1), (n, 0)])
        yield a, g.array(shape, g.pick([a.dtype.name, g.pick(DTYPES)]))
    for a in around_blocks(g):
        yield a, g.array((a.shape[-1], g.pick([1, 16, 17, 150])), a.dtype.name)


def spoiled(a: np.ndarray, *, lower: bool) -> np.ndarray:
    """With NaN outside one triangle, if the dtype has it."""
    inside = np.tri(a.shape[-1], dtype=bool)
    return np.where(inside if lower else inside.T, a, np.nan) if a.dtype.kind == "f" else a


def for_each_system(
    solve: Callable[[np.ndarray, np.ndarray], np.ndarray], a: np.ndarray, b: np.ndarray
) -> np.ndarray:
    """A solver of SciPy's, in float64, with the shapes, dtypes and errors of NumPy's `solve`."""
    a, b = np.asarray(a), np.asarray(b)
    identity = np.broadcast_to(np.eye(*a.shape[-2:] or [1], dtype=a.dtype), a.shape)
    like = np.linalg.solve(identity, b)
    wide = np.result_type(like, float)
    return solve(a.astype(wide), b.astype(wide)).astype(like.dtype) if like.size else like


def complex_in_single(a: np.ndarray) -> str:
    """The dtype of a complex result under Precision::single."""
    dtype = np.asarray(a).dtype
    is_wide = dtype.itemsize == 8 and (dtype.kind == "f" or runner().has_float64)
    return "complex128" if is_wide else "complex64"


def assert_same_set(got: np.ndarray, want: np.ndarray) -> None:
    """Each number of either is close to one of the other."""
    distances = np.abs(got[..., :, None] - want[..., None, :])
    allowed = TOLERANCE[got.real.dtype.name] * np.abs(want).max(initial=0)
    for axis in (-1, -2) if distances.size else ():
        assert distances.min(axis).max() <= allowed, f"expected {want}"
