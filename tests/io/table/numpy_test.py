"""Compares loadtxt and savetxt with NumPy's, and reads what Python's gzip writes."""

import csv
import gzip
import io
import os
import pathlib
import random
import subprocess
import tempfile
import unittest
import warnings
from typing import Any

import numpy as np

FLOATS = ["float16", "float32", "float64"]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES = ["bool", *INTEGERS, *FLOATS]
ROUNDS = 20000 if os.environ.get("WEFT_FULL") == "1" else 600
NON_FINITE = ["nan", "-nan", "NaN", "inf", "+inf", "-Infinity", "1e400"]
SPELLINGS = ["+1.5", ".5", "5.", "1E5", "-0", "007", "4.9e-324", "-1e-400", *NON_FINITE]


def encode(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(encode, [len(value), *value]))
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return str(int(value))


def random_array(rng: random.Random, dtype: str, shape: tuple[int, ...]) -> np.ndarray:
    numbers = np.random.default_rng(rng.getrandbits(32))
    if dtype == "bool":
        return numbers.random(shape) < 0.5
    if rng.random() < 0.5:
        values = numbers.normal(size=shape) * 10 ** rng.randint(-2, 2)
        return (values if dtype in FLOATS else values.astype(np.int64)).astype(dtype)
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(numbers.bytes(size), dtype).reshape(shape)


def random_conversion(rng: random.Random, dtype: str) -> str:
    flags = "".join(flag for flag in "-+ #0" if rng.random() < 0.25)
    kind = rng.choice("eEfFgGsdiu" + ("oxX" if dtype in INTEGERS else ""))
    return f"%{flags}{rng.choice(['', 3, 12])}{rng.choice(['', '.', '.1', '.5', '.20'])}{kind}"


class TextTest(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(warnings.catch_warnings(action="ignore"))
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.text, self.npy = folder / "table.txt", folder / "table.npy"
        self.driver = self.enterContext(
            subprocess.Popen(
                ["tests/io/table/driver"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        )

    def request(self, verb: str, paths: list[pathlib.Path], options: dict[str, Any]) -> None:
        words = [verb, *(encode(str(path)) for path in paths)]
        words += [f"{name} {encode(value)}" for name, value in options.items()]
        self.driver.stdin.write(" ".join([*words, "end\n"]).encode())
        self.driver.stdin.flush()
        answer = self.driver.stdout.readline().decode()
        if answer != "ok\n":
            raise ValueError(answer)

    def loadtxt(self, data: bytes, **options: Any) -> np.ndarray:
        self.text.write_bytes(data)
        self.request("load", [self.text, self.npy], options)
        return np.load(self.npy)

    def savetxt(self, array: np.ndarray, **options: Any) -> str:
        np.save(self.npy, array)
        self.request("save", [self.npy, self.text], options)
        return self.text.read_bytes().decode()

    def assert_same(self, actual: np.ndarray, expected: np.ndarray) -> None:
        np.testing.assert_array_equal(actual, expected, strict=True)
        self.assertEqual(actual.tobytes(), expected.tobytes())

    def test_loadtxt_gives_numpys_bits_under_any_options(self) -> None:
        rng = random.Random(1)
        for _ in range(ROUNDS):
            dtype = rng.choice(DTYPES)
            rows, columns = rng.randint(0, 5), rng.randint(1, 4)
            delimiter = rng.choice([None, None, ",", ";", "\t", " ", "|", "§"])
            mark, quote = rng.choice([("#", ""), ("#", '"'), ("%", "'"), ("//", "")])
            skiprows = rng.choice([0, 0, 2])
            lines = ["title 1", ""][:skiprows]
            for row in random_array(rng, dtype, (rows, columns)).tolist():
                cells = [str(value if dtype in FLOATS else int(value)) for value in row]
                if dtype in FLOATS:
                    cells[rng.randrange(columns)] = rng.choice(SPELLINGS)
                pad = "" if delimiter == " " else rng.choice(["", "", " ", "\u3000"])
                wrap = rng.choice([pad, quote])
                separator = delimiter or rng.choice([" ", "   ", " \u2003"])
                lines.append(separator.join(wrap + cell + wrap for cell in cells))
                lines[-1] += rng.choice(["", "", f"{mark} 7,8"])
                lines += rng.choice([[], [], [""], [f"{mark} 1 2"]])
            newline = rng.choice(["\n", "\r\n", "\r"])
            data = (newline.join(lines) + rng.choice(["", newline])).encode()
            options = {
                "dtype": dtype,
                "delimiter": delimiter,
                "comments": None if mark == "#" else [mark],
                "quotechar": quote or None,
                "skiprows": skiprows or None,
                "usecols": rng.choice([None, rng.choices(range(-columns, columns), k=2), [0]]),
                "unpack": rng.random() < 0.3,
                "ndmin": rng.randint(0, 2),
                "max_rows": rng.choice([None, None, 0, 1, 3]),
            }
            options = {name: value for name, value in options.items() if value is not None}
            with self.subTest(data=data, **options):
                actual = self.loadtxt(data, **options)
                self.assert_same(actual, np.loadtxt(self.text, encoding="utf-8", **options))

    def test_loadtxt_gives_numpys_strings(self) -> None:
        rng = random.Random(3)
        words = ["Oslo", "São Paulo", "", "NA", "007", 'a "b"', "Doe, Jane", "x;y", "東京", "a\nb"]
        for _ in range(ROUNDS // 3):
            delimiter = rng.choice(",;\t|")
            text = io.StringIO()
            rows = [[rng.choice(words), rng.choice(words), i] for i in range(rng.randint(1, 5))]
            csv.writer(text, delimiter=delimiter).writerows([["name", "city", "n"], *rows])
            options = {
                "dtype": rng.choice(["U", "str", "U3", "U20"]),
                "delimiter": delimiter,
                "quotechar": '"',
                "skiprows": 1,
                "usecols": rng.choice([[0], [1, 0], [0, 1, -1]]),
                "ndmin": rng.randint(0, 2),
            }
            with self.subTest(text=text.getvalue(), **options):
                actual = self.loadtxt(text.getvalue().encode(), **options)
                self.assert_same(actual, np.loadtxt(self.text, encoding="utf-8", **options))

    def test_savetxt_gives_numpys_bytes_or_refuses_as_it_does(self) -> None:
        rng = random.Random(2)
        for _ in range(ROUNDS):
            dtype = rng.choice(DTYPES)
            columns = rng.randint(1, 3)
            shape = (rng.randint(0, 4), columns)[: 2 if columns > 1 else rng.randint(1, 2)]
            array = random_array(rng, dtype, shape)
            each = [random_conversion(rng, dtype) for _ in range(columns)]
            fmt = rng.choice([each, f"<{each[0]}>", f"[{' & '.join(each)}]", "%.18e"])
            options = {
                "delimiter": rng.choice([" ", ", ", ""]),
                "newline": rng.choice(["\n", "\r\n"]),
                "header": rng.choice(["", "a,b", "µ\n5%d\n"]),
                "footer": rng.choice(["", "the end"]),
                "comments": rng.choice(["# ", ""]),
            }
            formats = fmt if isinstance(fmt, list) else [fmt]
            with self.subTest(array=array, fmt=fmt, **options):
                expected = io.StringIO()
                try:
                    np.savetxt(expected, array, fmt=fmt, **options)
                except (ValueError, OverflowError):
                    with self.assertRaisesRegex(ValueError, "asks for an integer"):
                        self.savetxt(array, fmt=formats, **options)
                else:
                    actual = self.savetxt(array, fmt=formats, **options)
                    self.assertEqual(actual, expected.getvalue())

    def test_default_format_is_numpys(self) -> None:
        for dtype in sorted(set(DTYPES) - {"int64", "uint64"}):
            array = random_array(random.Random(dtype), dtype, (50, 3))
            expected = io.StringIO()
            np.savetxt(expected, array)
            self.assertEqual(self.savetxt(array), expected.getvalue())

    def test_decimals_of_every_length_are_rounded_as_numpy_does(self) -> None:
        rng = random.Random(3)

        def digits() -> str:
            return "".join(rng.choices("0123456789", k=rng.randint(1, 10)))

        signed = [rng.choice(["", "-", "+"]) + digits() for _ in range(30 * ROUNDS)]
        decimals = [whole + rng.choice(["", ".", "." + digits()]) for whole in signed]
        floats = [decimal + rng.choice(["", "", "e1", "E-2"]) for decimal in decimals]
        for cells, dtype in [(signed, "int64"), (floats, "float64"), (floats, "float32")]:
            actual = self.loadtxt("\n".join(cells).encode(), dtype=dtype)
            self.assert_same(actual, np.loadtxt(self.text, dtype))

    def test_long_table_with_comments_keeps_its_order(self) -> None:
        lines = (f"{i},{-i}\r\n" + ("# note\r\n\r\n" if i % 7 == 0 else "") for i in range(10**5))
        actual = self.loadtxt("".join(lines).encode())
        self.assert_same(actual, np.loadtxt(self.text, delimiter=","))

    def test_gzip_may_have_any_number_of_members(self) -> None:
        text = b"\xef\xbb\xbfa,b\n" + b"".join(b"%d,%d\n" % (i, i % 3) for i in range(30000))
        expected = np.array([(i, i % 3) for i in range(30000)], np.float64)
        for step in (len(text), 100001, 999):
            members = [gzip.compress(text[i : i + step]) for i in range(0, len(text), step)]
            for tail in (b"", gzip.compress(b""), bytes(512)):
                self.assert_same(self.loadtxt(b"".join(members) + tail), expected)

    def test_gzip_text_over_max_bytes_is_refused(self) -> None:
        member = gzip.compress(b"0\n" * 50000)
        self.assertEqual(self.loadtxt(member * 2, max_bytes=200000).shape, (100000,))
        with self.assertRaisesRegex(ValueError, "table.txt.*100000 bytes, and max_bytes is 99999"):
            self.loadtxt(member, max_bytes=99999)
        with self.assertRaisesRegex(ValueError, "max_bytes is 199999"):
            self.loadtxt(member * 2, max_bytes=199999)

    def test_damaged_gzip_is_refused(self) -> None:
        member = gzip.compress(b"1,2\n3,4\n", mtime=0)
        bad_crc = member[:-8] + bytes(4) + member[-4:]
        for data in [bad_crc, member + b"junk", *(member[:n] for n in range(2, len(member)))]:
            with self.subTest(data=data), self.assertRaisesRegex(ValueError, "cut short"):
                self.loadtxt(data)
        with self.assertRaisesRegex(ValueError, "declares 1000000000 bytes, over 1032 times"):
            self.loadtxt(member[:-4] + (10**9).to_bytes(4, "little"))
