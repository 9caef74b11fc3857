"""Grids of coordinates."""

from typing import Any

import numpy as np

from tests.conformance.harness import (
    DTYPES,
    EMPTY_SHAPES,
    LARGE_SHAPES,
    SHAPES,
    Calls,
    Compare,
    Inputs,
    call,
    cases,
)


def vectors(g: Inputs) -> list[np.ndarray]:
    return [g.array(g.integer(0, 4), g.pick(DTYPES)) for _ in range(g.integer(0, 4))]


@cases("meshgrid", oracle=lambda xi, **options: np.meshgrid(*xi, **options), compare=Compare.EXACT)
def meshgrid(g: Inputs) -> Calls:
    for _ in range(100):
        yield call(vectors(g), sparse=g.pick([False, True]), indexing=g.pick(["xy", "ij"]))
    yield call([g.array(331), g.array(409, special=True)])
    yield call([g.array((2, 3)), 1, [1, 2]])
    yield call([[1, 2]], indexing="yx")


@cases("ix_", oracle=lambda args: np.ix_(*args), compare=Compare.EXACT)
def ix(g: Inputs) -> Calls:
    yield from (call(vectors(g)) for _ in range(100))
    yield call([[], [0.5]])
    yield call([g.array(140_003, "bool")])
    yield call([g.array((2, 2))])
    yield call([1])


def extents(g: Inputs) -> Calls:
    for shape in (*SHAPES, *EMPTY_SHAPES, *LARGE_SHAPES, (2, -1)):
        yield call(shape)
    yield from (call(shape, dtype) for shape in ((2, 1), (3, 100)) for dtype in DTYPES)


def sparse(dimensions: Any, dtype: str = "int64") -> Any:
    return np.indices(dimensions, dtype, sparse=True)


indices = cases("indices", compare=Compare.EXACT)(extents)
sparse_indices = cases("sparse_indices", oracle=sparse, compare=Compare.EXACT)(extents)


def slices(ranges: list[Any]) -> tuple[slice, ...]:
    return tuple(
        slice(r.get("start"), r["stop"], r["count"] * 1j if "count" in r else r.get("step"))
        if isinstance(r, dict)
        else slice(*r)
        for r in ranges
    )


def default_dtype(ranges: list[Any]) -> str | None:
    """Small integers give the default integer, as they do in arange."""
    numbers = [n for s in slices(ranges) for n in (s.start, s.stop, s.step) if n is not None]
    return "int32" if all(type(n) is int and abs(n) < 2**31 for n in numbers) else None


def ranges(g: Inputs) -> Calls:
    def one() -> Any:
        start, stop = g.integer(-3, 0), g.integer(0, 4)
        counted = {"start": start, "stop": stop, "count": g.integer(0, 5)}
        stepped = [start, stop, g.pick([1, 2, 0.75])]
        return g.pick([[start, stop], [stop, start, -2], stepped, counted, {"stop": stop}])

    yield from (call([one() for _ in range(g.integer(1, 4))]) for _ in range(100))
    yield call([[0, 331], [0, 409]])
    yield call([[2**62, 2**62 + 3]])
    yield call([[3, 0], [0, 2]])
    yield call([[0, 3, 0], [0, 2]])


mgrid = cases("mgrid", oracle=lambda ranges: np.mgrid[slices(ranges)], single=default_dtype)(ranges)
ogrid = cases("ogrid", oracle=lambda ranges: np.ogrid[slices(ranges)], single=default_dtype)(ranges)
