"""Factorisations. Where signs are free, the factors must be orthonormal and multiply back."""

import itertools

import numpy as np

from tests.conformance.harness import TOLERANCE, Calls, Compare, Inputs, call, cases
from tests.conformance.linalg.matrices import (
    assert_same_set,
    complex_in_single,
    dominant,
    misshapen,
    of_rank,
    shuffled,
    sweep,
)


def adjoint(a: np.ndarray) -> np.ndarray:
    return a.conj().mT


def assert_close(got: np.ndarray, want: np.ndarray, dtype: str) -> None:
    scale = float(np.abs(want * 1.0).max(initial=0))
    np.testing.assert_allclose(got, want, rtol=0, atol=TOLERANCE[dtype] * scale)


def assert_factors(a: np.ndarray, left: np.ndarray, values: np.ndarray, right: np.ndarray) -> None:
    dtype, count = values.dtype.name, values.shape[-1]
    for columns in (left, right.mT):
        gram = adjoint(columns) @ columns
        assert_close(gram, np.broadcast_to(np.eye(gram.shape[-1]), gram.shape), dtype)
    assert_close(left[..., :count] * values[..., None, :] @ right[..., :count, :], a, dtype)


def from_lower(a: np.ndarray) -> np.ndarray:
    mirrored = np.where(np.tri(a.shape[-1], dtype=bool), a, adjoint(a))
    return np.where(np.eye(a.shape[-1], dtype=bool), a.real, mirrored)


def is_eigh(result: list[np.ndarray], a: np.ndarray, UPLO: str = "L") -> None:
    values, vectors = result
    assert_close(values, np.linalg.eigvalsh(a, UPLO), values.dtype.name)
    assert_factors(from_lower(a if UPLO == "L" else adjoint(a)), vectors, values, adjoint(vectors))


def is_svd(result: list[np.ndarray], a: np.ndarray, **options: bool) -> None:
    assert_close(result[1], np.linalg.svd(a, **options).S, result[1].dtype.name)
    assert_factors(from_lower(a) if options.get("hermitian") else a, *result)


def svdvals(x: np.ndarray, hermitian: bool = False) -> np.ndarray:
    return np.linalg.svd(x, compute_uv=False, hermitian=hermitian)


def awkward(g: Inputs) -> list[np.ndarray]:
    """Square matrices with repeated, zero or spread singular values, or far from unit scale."""
    flat = [make((n, n)) for make in (np.zeros, np.ones) for n in (3, 40)]
    scaled = [dominant(g, (n, n)) * scale for n in (4, 20) for scale in (1e-200, 1e200)]
    spread = [g.array((100, 100), layout="contiguous"), 1 / (1 + sum(np.indices((60, 60))))]
    return [
        *flat,
        *scaled,
        *spread,
        np.eye(40),
        np.eye(40)[::-1],
        np.eye(33, k=1),
        of_rank(g, (50, 50), 7),
    ]


@cases(
    oracle={
        "linalg.qr": np.linalg.qr,
        "linalg.qr_r": lambda a: np.linalg.qr(a, "r"),
        "linalg.qr_raw": lambda a: np.linalg.qr(a, "raw"),
    }
)
def qr(g: Inputs) -> Calls:
    yield from (call(shuffled(g, a)) for a in sweep(g, square=False))
    yield from (call(a) for a in [*misshapen(g), np.zeros((3, 2)), -np.eye(3)])
    yield from (call(dominant(g, (4, 3)) * scale) for scale in [1e-200, 1e200])


@cases("linalg.qr")
def qr_modes(g: Inputs) -> Calls:
    yield from (call(a, "complete") for a in sweep(g, square=False) if a.shape[-2] < 999)
    yield call(np.eye(2), "thin")


@cases("linalg.eigh", compare=Compare.SHAPE, check=is_eigh)
def eigh(g: Inputs) -> Calls:
    for a in [*sweep(g, square=True), *awkward(g)]:
        yield call(shuffled(g, a), g.pick(["L", "U"]))
    yield from (call(a) for a in [*misshapen(g), np.array([[1, np.nan], [2, 3]])])
    yield call(np.eye(2), "X")


@cases("linalg.eigvalsh")
def eigvalsh(g: Inputs) -> Calls:
    for a in sweep(g, square=True):
        yield call(shuffled(g, a), g.pick(["L", "U"]))
    yield from (call(a) for a in [*misshapen(g), *awkward(g)])


@cases("linalg.svd", compare=Compare.SHAPE, check=is_svd)
def svd(g: Inputs) -> Calls:
    for a in [*sweep(g, square=False), *awkward(g)]:
        yield call(shuffled(g, a), full_matrices=a.shape[-2] < 999 and g.pick([False, True]))
    yield from (call(shuffled(g, a), hermitian=True) for a in sweep(g, square=True))
    yield from (call(a) for a in [*misshapen(g), np.zeros((3, 0)), np.zeros((2, 0, 3))])


@cases("linalg.svdvals", oracle=svdvals)
def singular_values(g: Inputs) -> Calls:
    yield from (call(a) for a in [*sweep(g, square=False), *awkward(g), *misshapen(g)])
    yield from (call(shuffled(g, a), hermitian=True) for a in sweep(g, square=True))


@cases(
    "linalg.eigh",
    "linalg.eigvalsh",
    "linalg.svd",
    "linalg.svdvals",
    oracle=lambda a: None,
    raises="ValueError",
)
def not_finite(g: Inputs) -> Calls:
    """NumPy raises at most sizes, and at others gives NaN."""
    for n, value in itertools.product([1, 2, 3, 60], [np.nan, np.inf, -np.inf]):
        a = dominant(g, (n, n)).copy()
        a[n // 2, 0] = value
        yield call(a)


def are_eigenvalues(values: np.ndarray, a: np.ndarray) -> None:
    assert_same_set(values, np.linalg.eigvals(np.asarray(a, complex)))


def is_eig(result: list[np.ndarray], a: np.ndarray) -> None:
    values, vectors = result
    are_eigenvalues(values, a)
    tolerance = TOLERANCE[values.real.dtype.name]
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=-2), 1, rtol=tolerance)
    error = a @ vectors.astype(complex) - vectors * values[..., None, :]
    assert np.abs(error).max(initial=0) <= tolerance * np.abs(values).max(initial=0)


def unsymmetric(g: Inputs) -> Calls:
    yield from (call(shuffled(g, a)) for a in sweep(g, square=True))
    yield from (call(a) for a in [*misshapen(g), np.zeros((3, 3)), np.roll(np.eye(7), 1, 0)])
    yield from (call(np.array([[1, bad], [2, 3]])) for bad in (np.nan, np.inf))


COMPLEX = {"compare": Compare.SHAPE, "single": complex_in_single, "too_hard": lambda a: True}


@cases("linalg.eig", check=is_eig, **COMPLEX)
def eig(g: Inputs) -> Calls:
    yield from unsymmetric(g)


@cases("linalg.eigvals", check=are_eigenvalues, **COMPLEX)
def eigvals(g: Inputs) -> Calls:
    yield from unsymmetric(g)
