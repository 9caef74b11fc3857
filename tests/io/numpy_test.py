"""weft reads what NumPy writes, and writes the same bytes back."""

import io
import struct
import subprocess
import tempfile
import unittest
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
Arrays = dict[str, Array]

REWRITE = "tests/io/rewrite"
TYPES = ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]
TYPES += ["c8", "c16", "S5", "U3", "V6", "M8[ns]", "m8[10s]", "f4,>i2,S3,(2,3)u1"]
KEY_PARTS = ["a", "B", "-", "_", "0", " ", "/", "..", ".npy", "'", "\n", "é", "数", "😀"]


class Pipe(io.BytesIO):
    """Cannot seek, so zipfile writes data descriptors."""

    def seek(self, offset: int, whence: int = 0) -> int:
        raise OSError("a pipe")


def written(write: Callable[..., None], *args: Array, **kwargs: Array) -> bytes:
    file = io.BytesIO()
    write(file, *args, **kwargs)
    return file.getvalue()


def canonical(array: Array) -> Array:
    return array.astype(array.dtype.newbyteorder("<"), order="C")


def canonical_npz(arrays: Arrays) -> bytes:
    keys = sorted(arrays, key=str.encode)
    return written(np.savez, **{key: canonical(arrays[key]) for key in keys})


def random_array(rng: np.random.Generator) -> Array:
    """Any bit pattern, byte order and memory order; many axes make the header's length vary."""
    dtype = np.dtype(rng.choice(["<", ">"]) + rng.choice(TYPES))
    shape = [*rng.choice([0, 1, 2, 3, 10, 11], rng.integers(5)), *[1] * rng.choice([0, 0, 9, 60])]
    shape = shape[: rng.integers(len(shape) + 1)]
    size = int(np.prod(shape)) * dtype.itemsize
    data = rng.integers(2 if dtype.kind == "b" else 256, size=size, dtype="u1")
    return data.view(dtype).reshape(shape, order=rng.choice(["C", "F"]))


def random_arrays(rng: np.random.Generator) -> Arrays:
    keys = ["".join(rng.choice(KEY_PARTS, rng.integers(4))) for _ in range(rng.integers(6))]
    return {key: random_array(rng) for key in keys}


def old_zip(name: bytes, content: bytes, descriptor: bytes) -> bytes:
    """One stored member without ZIP64, whose local header is blank and has an unknown extra."""
    crc, size = zlib.crc32(content), len(content)
    local = struct.pack("<4s5H3I2H", b"PK\3\4", 20, 8, 0, 1, 2, 0, 0, 0, len(name), 5)
    body = local + name + b"UT\1\0x" + content + descriptor
    central = struct.pack(
        "<4s6H3I5H2I", b"PK\1\2", 20, 20, 8, 0, 1, 2, crc, size, size, len(name), 0, 0, 0, 0, 0, 0
    )
    directory = central + name
    end = struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, 1, 1, len(directory), len(body), 0)
    return body + directory + end


class NumpyTest(unittest.TestCase):
    def setUp(self) -> None:
        self.rng = np.random.default_rng(0)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def rewrite(self, files: list[bytes], suffix: str) -> list[Path]:
        paths = [self.folder / f"{i}{suffix}" for i in range(len(files))]
        for path, contents in zip(paths, files, strict=True):
            path.write_bytes(contents)
        subprocess.run([REWRITE, *paths], check=True)
        return paths

    def check_archives(self, cases: list[tuple[bytes, Arrays]]) -> None:
        paths = self.rewrite([file for file, _ in cases], ".npz")
        for path, (_, arrays) in zip(paths, cases, strict=True):
            expected = canonical_npz(arrays)
            self.assertTrue(Path(f"{path}.out").read_bytes() == expected, list(arrays))
            with np.load(f"{path}.deflated") as file:
                read = {name.removesuffix(".npy"): file[name] for name in file.zip.namelist()}
            self.assertTrue(canonical_npz(read) == expected, list(arrays))

    def test_arrays_come_back_in_canonical_form(self) -> None:
        arrays = [random_array(self.rng) for _ in range(300)]
        arrays += [np.zeros((1,) * rank, "f4") for rank in range(65)]
        paths = self.rewrite([written(np.save, array) for array in arrays], ".npy")
        for path, array in zip(paths, arrays, strict=True):
            expected = written(np.save, canonical(array))
            self.assertEqual(Path(f"{path}.out").read_bytes(), expected)

    def test_archives_come_back_in_canonical_form(self) -> None:
        cases = []
        for _ in range(30):
            for write in np.savez, np.savez_compressed:
                for file in io.BytesIO(), Pipe():
                    arrays = random_arrays(self.rng)
                    write(file, **arrays)
                    cases.append((file.getvalue(), arrays))
        self.check_archives(cases)

    def test_large_members_load_whatever_their_blocks(self) -> None:
        arrays = {"noise": self.rng.random((1500, 1501)).T, "ramp": np.arange(500_000, dtype=">u4")}
        cases = []
        for level in 0, 1:
            file = io.BytesIO()
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive:
                for key, array in arrays.items():
                    archive.writestr(key, written(np.save, array))
            cases.append((file.getvalue(), arrays))
        self.check_archives(cases)

    def test_other_writers_archives_load(self) -> None:
        array = np.arange(5)
        content = written(np.save, array)
        name = bytes(range(128, 256))
        arrays = {name.decode("cp437"): array}
        sums = zlib.crc32(content), len(content), len(content)
        files = [
            old_zip(name + b".npy", content, signature + struct.pack(layout, *sums))
            for signature in (b"", b"PK\7\10")
            for layout in ("<3I", "<I2Q")
        ]
        comment = b"PK\5\6" + bytes(40)
        files.append(files[0][:-2] + struct.pack("<H", len(comment)) + comment)
        self.check_archives([(file, arrays) for file in files])
