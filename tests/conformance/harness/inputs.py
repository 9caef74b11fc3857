"""Seeded arguments for cases."""

import math
import zlib
from collections.abc import Iterator, Sequence

import numpy as np

SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
FLOATS = ("float16", "float32", "float64")  # A case with float16 also runs with bfloat16.
NUMBERS = INTEGERS + FLOATS
DTYPES = ("bool", *NUMBERS)

SHAPES = ((), (1,), (7,), (67,), (3, 5), (4, 1), (2, 3, 4), (2, 1, 3, 5))
EMPTY_SHAPES = ((0,), (0, 3), (2, 0), (2, 0, 3))
# On both sides of the size up to which work is done at once, and past that which starts threads.
LARGE_SHAPES = ((8192,), (8193,), (97, 101), (140_003,), (331, 409), (33, 65, 63))

LAYOUTS = ("contiguous", "transposed", "reversed", "strided", "broadcast")

Shape = int | Sequence[int]


class Inputs:
    """Makes the arguments for the cases of the function `name`. `rng` serves for the rest."""

    def __init__(self, name: str, seed: str) -> None:
        self.name = name
        self.rng = np.random.default_rng(zlib.crc32(f"{name} {seed}".encode()))

    def pick[T](self, options: Sequence[T]) -> T:
        return options[self.rng.integers(len(options))]

    def integer(self, low: int, high: int) -> int:
        """A Python integer from `low` to `high`, both included."""
        return int(self.rng.integers(low, high, endpoint=True))

    def array(
        self,
        shape: Shape,
        dtype: str = "float64",
        low: float = -9,
        high: float = 9,
        *,
        special: bool = False,
        layout: str | None = None,
    ) -> np.ndarray:
        """Uniform values from `low` (zero at least, if unsigned) to `high`, in a random layout.

        With `special`, about a third are NaN, infinities, zeros of both signs and +-1, or an
        integer dtype's limits. The broadcast layout repeats values; name another if that matters.
        """
        if dtype == "bool":
            values = self.rng.random(shape) < 0.5
        elif dtype in FLOATS:
            values = self.rng.uniform(low, high, shape)
        else:
            least = max(math.ceil(low), np.iinfo(dtype).min)
            values = self.rng.integers(least, math.floor(high), shape, dtype, endpoint=True)
        values = np.array(values, dtype)
        if special:
            chosen = self.rng.choice(special_values(dtype), values.shape)
            values = np.where(self.rng.random(shape) < 1 / 3, chosen, values)
        return self.arrange(values, layout)

    def complex_array(self, shape: Shape, part: str, *, special: bool = False) -> np.ndarray:
        """`array` for each part, of which `part` is the dtype."""
        z = np.empty(shape, np.result_type(part, 1j))
        z.real, z.imag = (self.array(shape, part, special=special, layout="strided") for _ in "ri")
        return self.arrange(z)

    def strings(self, shape: Shape, kind: str = "U") -> np.ndarray:
        """Text, or with "S" bytes, in a random layout. Many are equal, empty or start alike."""
        letters = ["a", "b", "B", " ", "\u00e9", "\U0001f600"]
        start = self.pick(["", "", "a long common start"])
        words = [start + "".join(self.rng.choice(letters, self.integer(0, 5))) for _ in range(20)]
        pool = np.array([word if kind == "U" else word.encode() for word in ["", "b", *words]])
        return self.arrange(np.array(pool[self.rng.integers(len(pool), size=shape)], pool.dtype))

    def string_arrays(self) -> Iterator[np.ndarray]:
        for shape in (*SHAPES, *EMPTY_SHAPES[:2], LARGE_SHAPES[2]):
            yield from (self.strings(shape, kind) for kind in "US")

    def arrange(self, a: np.ndarray, layout: str | None = None) -> np.ndarray:
        """`a` in one of LAYOUTS, by default any. Only "broadcast" changes its values."""
        layout = layout or self.pick(LAYOUTS)
        if a.ndim == 0 or layout == "contiguous":
            return a
        axis = self.integer(0, a.ndim - 1)
        before = (slice(None),) * axis
        match layout:
            case "transposed":
                order = np.roll(range(a.ndim), self.integer(1, max(a.ndim - 1, 1)))
                return a.transpose(order).copy().transpose(np.argsort(order))
            case "reversed":
                return np.flip(np.flip(a, axis).copy(), axis)
            case "strided":
                return a.repeat(2, axis)[*before, ::2]
            case "broadcast":
                return np.broadcast_to(a[*before, :1], a.shape)
        raise ValueError(f"{layout} is not one of {LAYOUTS}")

    def arrays(
        self,
        dtypes: Sequence[str] = DTYPES,
        low: float = -9,
        high: float = 9,
        *,
        special: bool = True,
        ranks: Sequence[int] = range(5),
    ) -> Iterator[np.ndarray]:
        """The usual sweep, about ten arrays for each dtype.

        Each rank, an empty array, two with special values, and two large ones.
        """

        def among(shapes: Sequence[Shape], count: int) -> list[Shape]:
            fitting = [shape for shape in shapes if len(shape) in ranks]
            return [self.pick(fitting) for _ in range(count)] if fitting else []

        for dtype in dtypes:
            each_rank = [self.pick([s for s in SHAPES if len(s) == rank]) for rank in ranks]
            for shape in each_rank + among(EMPTY_SHAPES, 1) + among(LARGE_SHAPES, 2):
                yield self.array(shape, dtype, low, high)
            for shape in among(SHAPES[2:], 2 if special else 0):
                yield self.array(shape, dtype, low, high, special=True)

    def broadcastable(self, shape: Sequence[int]) -> tuple[int, ...]:
        """A shape that broadcasts to `shape`."""
        kept = shape[self.pick([0, 0, self.integer(0, len(shape))]) :]
        return tuple(self.pick([extent, extent, 1]) for extent in kept)

    def axis(self, ndim: int) -> int:
        """An axis, as often negative as not. For rank zero, it is out of range."""
        return self.integer(-ndim, ndim - 1) if ndim else 0

    def axes(self, ndim: int) -> tuple[int, ...]:
        """Some distinct axes, possibly none, in any order and of either sign."""
        chosen = self.rng.permutation(ndim)[: self.integer(0, ndim)]
        return tuple(int(axis) - self.pick([0, ndim]) for axis in chosen)


def special_values(dtype: str) -> np.ndarray:
    if dtype == "bool":
        return np.array([False, True])
    if dtype in FLOATS:
        return np.array([np.nan, np.inf, -np.inf, 0.0, -0.0, 1, -1], dtype)
    limits = np.iinfo(dtype)
    return np.array([limits.min, limits.max, 0, 1, -1 if limits.min else 2], dtype)
