"""Compares the text of arrays with NumPy's."""

import dataclasses
import itertools
import math
import os
import subprocess
import unittest
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

import numpy as np

FLOATS = ["float16", "float32", "float64"]
EXACT = ["bool"] + [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
FULL = os.environ.get("WEFT_FULL") == "1"
ROUNDS = 30000 if FULL else 2000
STRIDE = 1 if FULL else 13

# max_line_width, precision and suppress_small.
Options = tuple[int, int, bool]


@dataclasses.dataclass
class Case:
    stored: np.ndarray
    options: Options | None = None  # Without them, the array goes through operator<<.
    broadcast: tuple[int, ...] | None = None
    is_view: bool = False
    dtype: str | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self.broadcast or self.stored.shape

    def request(self) -> str:
        fields = [self.dtype or self.stored.dtype.name, f'"{self.stored.tobytes().hex()}"']
        numbers = [self.stored.ndim, *self.stored.shape, len(self.shape), *self.shape]
        numbers += [self.is_view, *(self.options or ())]
        return " ".join(fields + [str(int(number)) for number in numbers]) + "\n"

    def numpy_text(self) -> str:
        array = np.broadcast_to(self.stored, self.shape)
        return np.array_str(array.T[::-1] if self.is_view else array, *(self.options or ()))


def weft_texts(cases: Sequence[Case]) -> list[str]:
    requests = "".join(case.request() for case in cases)
    output = subprocess.check_output(["tests/array/print_driver"], input=requests, text=True)
    return output.split("\0")[:-1]


def random_shape(rng: np.random.Generator) -> tuple[int, ...]:
    rank = rng.integers(0, 6)
    size = rng.choice([4, 30, 200, 4000], p=[0.4, 0.4, 0.1, 0.1])
    return tuple(rng.integers(1, 2 * size ** (1 / max(rank, 1)), rank, endpoint=True).tolist())


def random_bits(rng: np.random.Generator, shape: tuple[int, ...], dtype: str) -> np.ndarray:
    data = rng.bytes(math.prod(shape) * np.dtype(dtype).itemsize)
    return np.frombuffer(data, dtype).reshape(shape)


def random_exact(rng: np.random.Generator, dtype: str) -> np.ndarray:
    shape = random_shape(rng)
    if dtype == "bool":
        return np.asarray(rng.random(shape) < rng.choice([0, 0.5, 1]))
    return np.asarray(random_bits(rng, shape, dtype) >> int(rng.integers(np.iinfo(dtype).bits)))


def random_floats(rng: np.random.Generator, dtype: str) -> np.ndarray:
    shape = random_shape(rng)
    if rng.random() < 0.1:
        return random_bits(rng, shape, dtype)
    exponents = rng.uniform(-6, 9) + rng.uniform(-1, 1, shape) * rng.choice([0.3, 1.5, 4])
    values = 10.0**exponents * rng.choice([1, rng.choice([1, -1])], shape)
    if rng.random() < 0.5:
        values = np.round(values, rng.integers(-1, 5))
    for special in (np.nan, np.inf, -np.inf, 0.0, -0.0):
        values = np.where(rng.random(shape) < rng.choice([0, 0, 0, 0.2]), special, values)
    with np.errstate(over="ignore"):
        return values.astype(dtype)


def random_case(rng: np.random.Generator, array: np.ndarray) -> Case:
    options = (rng.integers(-2, 130), rng.integers(0, 21), rng.random() < 0.5)
    is_view = array.ndim > 0 and rng.random() < 0.2
    return Case(array, options if rng.random() < 0.5 else None, is_view=is_view)


def with_neighbours(values: Iterable[float], dtype: str) -> np.ndarray:
    with np.errstate(over="ignore"):
        middle = np.array(list(values)).astype(dtype)
        return np.concatenate([np.nextafter(middle, -np.inf), middle, np.nextafter(middle, np.inf)])


def bfloat16_value(bits: int) -> Fraction:
    exponent, fraction = divmod(bits, 128)
    return (fraction + (128 if exponent else 0)) * Fraction(2) ** (max(exponent, 1) - 134)


def shortest_bfloat16(bits: int) -> Decimal:
    """The nearest of the shortest decimals that round to a positive value, by exact arithmetic."""
    value = bfloat16_value(bits)
    low, high = ((value + bfloat16_value(bits + step)) / 2 for step in (-1, 1))
    for digits in itertools.count(1):
        candidates = [Context(digits).create_decimal(float(value))]
        for rounding in (ROUND_FLOOR, ROUND_CEILING):
            candidates.append(Context(digits, rounding).create_decimal(float(value)))
        for decimal in candidates:
            if low < decimal < high or (bits % 2 == 0 and decimal in (low, high)):
                return decimal
    raise AssertionError


class PrintTest(unittest.TestCase):
    def assert_as_numpy(self, cases: Iterable[Case]) -> None:
        cases = list(cases)
        for case, text in zip(cases, weft_texts(cases), strict=True):
            self.assertEqual(text, case.numpy_text(), case.request()[-300:])

    def test_random_integers_and_bools(self) -> None:
        rng = np.random.default_rng(1)
        arrays = (random_exact(rng, rng.choice(EXACT)) for _ in range(ROUNDS // 2))
        self.assert_as_numpy(random_case(rng, array) for array in arrays)

    def test_random_floats(self) -> None:
        rng = np.random.default_rng(2)
        arrays = (random_floats(rng, rng.choice(FLOATS)) for _ in range(ROUNDS))
        self.assert_as_numpy(random_case(rng, array) for array in arrays)

    def test_integer_limits(self) -> None:
        limits = (np.array([np.iinfo(d).min, 0, np.iinfo(d).max], d) for d in EXACT[1:])
        self.assert_as_numpy(map(Case, limits))

    def test_float16_scalars(self) -> None:
        values = np.arange(0, 1 << 16, STRIDE).astype(np.uint16).view(np.float16)
        self.assert_as_numpy(Case(np.array(value)) for value in values)

    def test_powers_of_two_have_uneven_neighbours(self) -> None:
        for dtype in FLOATS:
            info = np.finfo(dtype)
            powers = np.ldexp(1.0, np.arange(info.minexp - info.nmant, info.maxexp)).astype(dtype)
            self.assert_as_numpy(Case(np.array(power)) for power in powers)
            for precision in range(info.precision - 1, info.precision + 3):
                rows = np.array_split(powers, 4)
                self.assert_as_numpy(Case(row, (75, precision, False)) for row in rows)

    def test_notation_changes_at_the_same_values(self) -> None:
        for dtype in FLOATS:
            values = with_neighbours((10.0**k for k in range(-6, 24)), dtype)
            self.assert_as_numpy(Case(np.array(value)) for value in values)
            self.assert_as_numpy(Case(np.array([value])) for value in values)
            pairs = itertools.product(
                *(with_neighbours(v, dtype) for v in ([0.1, 0.7], [100, 700]))
            )
            self.assert_as_numpy(Case(np.array(pair)) for pair in pairs)

    def test_rounding_carries_and_ties(self) -> None:
        values = [0.5, 1.5, 2.5, 0.125, 0.375, 9.9999, 0.04, 0.05, 0.06, 9.9999e99, 9.9999e-100]
        options = [(75, precision, small) for precision in range(5) for small in (False, True)]
        self.assert_as_numpy(Case(np.array([v, -v]), o) for v in values for o in options)

    def test_empty_arrays(self) -> None:
        shapes = [(0,), (3, 0), (0, 3), (2000, 0, 2)]
        self.assert_as_numpy(Case(np.zeros(s, d)) for s in shapes for d in EXACT + FLOATS)

    def test_only_arrays_over_a_thousand_elements_are_abridged(self) -> None:
        shapes = [(1000,), (1001,), (6, 167), (7, 143), (4,) * 5, (1,) * 62 + (7, 143)]
        self.assert_as_numpy(Case(np.arange(math.prod(s)).reshape(s)) for s in shapes)

    def test_huge_broadcast_view(self) -> None:
        stored = np.linspace(0, 1, 10).reshape(10, 1)
        self.assert_as_numpy([Case(stored, broadcast=(10**8, 10, 10**8))])

    def test_negative_precision_is_refused(self) -> None:
        texts = weft_texts([Case(np.ones(2), (75, -1, False))])
        self.assertEqual(texts, ["ValueError: precision must not be negative, got -1"])

    def test_bfloat16_has_the_shortest_digits_that_read_back(self) -> None:
        patterns = sorted({*range(1, 0x7F80, STRIDE), *range(0x80, 0x7F80, 0x80), 0x7F7F})
        cases = [Case(np.array(bits, np.uint16), dtype="bfloat16") for bits in patterns]
        for bits, text in zip(patterns, weft_texts(cases), strict=True):
            self.assertEqual(Decimal(text), shortest_bfloat16(bits), hex(bits))

    def test_bfloat16_arrays_take_exponents_from_one_hundred(self) -> None:
        rows = [[0.1, -2.5, 99, np.nan], [1, 100]]
        bits = ((np.array(row, np.float32).view(np.uint32) + 0x8000) >> 16 for row in rows)
        texts = weft_texts([Case(row.astype(np.uint16), dtype="bfloat16") for row in bits])
        self.assertEqual(texts, ["[ 0.1 -2.5 99.   nan]", "[1.e+00 1.e+02]"])
