"""Matrices that need not be square or of full rank."""

import numpy as np

from tests.conformance.harness import DTYPES, Calls, Inputs, call, cases
from tests.conformance.linalg.matrices import dominant, misshapen, of_rank, sweep


def deficient(g: Inputs) -> list[np.ndarray]:
    shapes = [(4, 4), (6, 3), (3, 6), (40, 30)]
    return [np.zeros((3, 2)), *(of_rank(g, shape, 2) for shape in shapes)]


def lstsq_of_each(a: np.ndarray, b: np.ndarray) -> list[np.ndarray]:
    results = [np.linalg.lstsq(*pair) for pair in zip(a, b, strict=True)]
    return [np.stack(parts) for parts in zip(*results, strict=True)]


# The cases with a cutoff have a residual of zero, or of noise that has no typical size.
@cases(
    "linalg.lstsq", too_hard=lambda a, b, *rcond: bool(rcond) and np.asarray(a).dtype.kind != "f"
)
def lstsq(g: Inputs) -> Calls:
    for a in [*sweep(g, square=False), *deficient(g)]:
        if a.ndim == 2:
            shape = g.pick([(len(a),), (len(a), 2), (len(a), 0)])
            yield call(a, g.array(shape, g.pick([a.dtype.name, g.pick(DTYPES)])))
    for rcond in [None, 0.2, 1e-3, 0, -1, 2]:
        yield call(np.diag([1, 0.1, 0.01, 0])[:, :3], g.array(4), rcond)
    yield from (call(a, g.array(3)) for a in misshapen(g))
    yield call(np.full((3, 2), np.nan), g.array(3))


@cases("linalg.lstsq", oracle=lstsq_of_each)
def stacked_lstsq(g: Inputs) -> Calls:
    yield from (call(dominant(g, (2, 4, n)), g.array((2, 4, 3))) for n in [2, 4, 6])


@cases("linalg.pinv", "linalg.matrix_rank")
def cutoffs(g: Inputs) -> Calls:
    yield from (call(a) for a in [*sweep(g, square=False), *misshapen(g), np.zeros(3)])
    yield from (call(a, hermitian=True) for a in sweep(g, square=True))
    yield from (call(a, rtol=1e-10) for a in deficient(g))
    stack = np.array([np.diag([4, 0.4, 0.04]), np.diag([0.02, -2, 0.2])])
    for cutoff in [0.05, 0.3, np.array([0.3, 0.05]), np.ones(3)]:
        yield call(stack, cutoff)
        yield call(stack, rtol=cutoff, hermitian=g.pick([False, True]))
    yield call(stack, 0.1, rtol=0.1)
    yield call(np.full((3, 3), np.nan))


@cases("linalg.matrix_rank")
def default_cutoff(g: Inputs) -> Calls:
    yield from (call(a.astype(dtype)) for a in deficient(g) for dtype in ["float32", "float64"])
    yield from (call(np.diag([1, 1e-9]).astype(dtype)) for dtype in ["float32", "float64"])
