"""Complex, string, date and record arrays are read, moved, printed and written as NumPy does."""

import io
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
DType = np.dtype[Any]

DRIVER = "tests/io/opaque_driver"
NUMBERS = ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]
UNITS = ["Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns", "ps", "fs", "as", "10ms", "3D"]
CHARACTERS = [*"abc XYZ'\"\\\n\t\x01\x7f\xa0\xadé数😀\u202e\ue000"]
FLOATS = [0.0, -0.0, 1.0, -2.5, 0.1, 1e-7, 12345.678, 1e20, np.inf, -np.inf, np.nan]
SHAPES = [(), (1,), (0,), (7,), (40,), (2, 3), (3, 0), (2, 3, 4), (1500,), (90, 101)]


def npy(*arrays: Array) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # Of header versions 2 and 3.
        for array in arrays:
            np.save(file, array)
    return file.getvalue()


def canonical(array: Array) -> Array:
    """Little-endian and in C order, with zeros for padding, which NumPy's copies leave open."""
    result = np.zeros(array.shape, array.dtype.newbyteorder("<"))
    result[...] = array
    return result


def assigned(array: Array, index: Any, value: Array) -> Array:
    result = array.copy()
    result[index] = value
    return result


def moved(a: Array) -> list[Array]:
    flat = a.reshape(-1)
    mask = np.arange(a.size).reshape(a.shape) % 3 == 0
    results = [a, a.T, a[mask], flat[::-2], np.concatenate([flat, a.T.reshape(-1)], dtype=a.dtype)]
    if a.size == 0 or a.ndim == 0:
        return results
    return [
        *results,
        a[-1, ...],
        a[..., [0, -1, 0]],
        np.concatenate([a, a], -1, dtype=a.dtype),
        assigned(a, mask, flat[-1, ...]),
        assigned(a, mask, flat[::-3]),
        assigned(a, np.s_[::2], a[-1, ...]),
        assigned(a, np.s_[..., [-1]], a[..., :1]),
    ]


def opened(a: Array) -> list[Array]:
    if a.dtype.kind == "c":
        return [a.real, a.imag]
    return [part for name in sorted(a.dtype.names or ()) for part in (a[name], a.T[name])]


def sorted_and_packed(a: Array) -> Array:
    names = sorted(a.dtype.names or ())
    result = np.zeros(a.shape, [(name, a.dtype[name].newbyteorder("<")) for name in names])
    for name in names:
        result[name] = a[name]
    return result


class OpaqueTest(unittest.TestCase):
    def setUp(self) -> None:
        self.rng = np.random.default_rng(0)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def pick(self, choices: list[Any]) -> Any:
        return choices[self.rng.integers(len(choices))]

    def text(self, longest: int, choices: list[str] = CHARACTERS) -> str:
        return "".join(self.pick(choices) for _ in range(self.rng.integers(longest + 1)))

    def plain_dtype(self, kinds: str) -> DType:
        kind = self.pick([*kinds])
        if kind in "Mm":
            code = f"{kind}8[{self.pick(UNITS)}]"
        elif kind in "SUV":
            code = f"{kind}{self.rng.integers(1, 13)}"
        else:
            code = self.pick(["c8", "c16"] if kind == "c" else NUMBERS)
        return np.dtype(self.pick(["<", ">"]) + code)

    def record_dtype(self, depth: int = 0) -> DType:
        fields = []
        for i in range(self.rng.integers(1, 5)):
            name = f"{self.text(2)}{i}"
            nests = depth < 2 and self.rng.random() < 0.15
            fields.append(
                (
                    self.pick([name, name, name, (f"title {i}", name)]),
                    self.record_dtype(depth + 1) if nests else self.plain_dtype("nnnnncSUVMm"),
                    self.pick([(), (), (), (), (1,), (3,), (2, 2)]),
                )
            )
        return np.dtype(fields, align=self.pick([False, True]))

    def fill(self, a: Array) -> None:
        kind, size = a.dtype.kind, a.dtype.itemsize
        for name in a.dtype.names or ():
            self.fill(a[name])
        if a.dtype.names:
            return
        pool: Any
        if kind == "c":
            self.fill(a.real)
            self.fill(a.imag)
            return
        if kind == "f":
            pool = self.pick([FLOATS, self.rng.normal(size=20).round(self.pick([0, 2, 12]))])
        elif kind == "U":
            pool = [self.text(size // 4, [*CHARACTERS, "\0"]) for _ in range(20)]
        elif kind in "SV":
            pool = [self.text(size).encode()[:size].ljust(size, b"\0") for _ in range(20)]
        elif kind in "Mm":
            reach = self.pick([10, 10**5, 10**15])
            counts = [*self.rng.integers(-reach, reach, 20), -(2**63)]
            pool = np.array(counts).view(a.dtype.newbyteorder("="))
        else:
            pool = self.rng.integers(-1 if kind == "b" else -200, 2 if kind == "b" else 2000, 20)
        with np.errstate(over="ignore"):
            a[...] = np.array(pool).astype(a.dtype)[self.rng.integers(len(pool), size=a.shape)]

    def random_array(self, dtype: DType) -> Array:
        a = np.zeros(self.pick(SHAPES), dtype, order=self.pick(["C", "F"]))
        self.fill(a)
        return a

    def check(self, arrays: list[Array]) -> None:
        paths = [self.folder / f"{i}.npy" for i in range(len(arrays))]
        for path, a in zip(paths, arrays, strict=True):
            path.write_bytes(npy(a))
        subprocess.run([DRIVER, *paths], check=True)
        for path, a in zip(paths, arrays, strict=True):
            with self.subTest(dtype=str(a.dtype)[:300], shape=a.shape):
                a = canonical(a)
                expected = npy(*map(canonical, moved(a) + opened(a)))
                self.assertTrue(Path(f"{path}.out").read_bytes() == expected)
                if a.dtype.names and a.ndim == 1:
                    expected = npy(sorted_and_packed(a))
                    self.assertTrue(Path(f"{path}.records").read_bytes() == expected)
                elements = [] if a.dtype.kind == "S" else [*a.reshape(-1)[:20]]
                texts = Path(f"{path}.txt").read_bytes().split(b"\xff")[:-1]
                self.assertEqual([t.decode() for t in texts], [str(x) for x in (a, *elements)])

    def test_complex_strings_dates_and_raw_bytes(self) -> None:
        self.check([self.random_array(self.plain_dtype("ccSUVMMm")) for _ in range(250)])

    def test_records(self) -> None:
        self.check([self.random_array(self.record_dtype()) for _ in range(120)])

    def test_headers_take_the_first_version_that_fits(self) -> None:
        names = [["é"], ["数"], *(["a" * length] for length in range(65400, 65470, 7))]
        names.append([f"field {i}" for i in range(10_000)])
        arrays = [np.ones(2, [(name, "u1") for name in fields]) for fields in names]
        self.assertEqual({npy(a)[6] for a in arrays}, {1, 2, 3})
        self.check(arrays)

    def test_extreme_records(self) -> None:
        deep: DType = np.dtype(">i2")
        for _ in range(64):
            deep = np.dtype([("a", deep)])
        long_field = np.dtype([("a", "i1", (2000,)), ("b", "u1", (40, 50))])
        no_bytes = np.dtype([("a", "f4", (0,)), ("b", "i2")])
        arrays = [np.ones(3, dtype) for dtype in (deep, long_field, no_bytes)]
        arrays.append(np.array(["NaT"], "M8"))
        self.check(arrays)
