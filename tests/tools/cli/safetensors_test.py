"""The commands on safetensors files, which the reference library reads and writes."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

WEFT = Path("tools/cli/weft").absolute()
DTYPES = ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "c8"]


class SafetensorsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        values = np.random.default_rng(0).uniform(0, 100, (3, 5))
        self.arrays = {f'é "{dtype}"': values.astype(dtype) for dtype in DTYPES}
        self.arrays |= {"empty": np.zeros((2, 0)), "scalar": np.array(1.5)}
        np.savez(self.folder / "a.npz", **self.arrays)

    def weft(self, *words: str, stdin: bytes = b"") -> bytes:
        return subprocess.check_output([WEFT, *words], cwd=self.folder, input=stdin)

    def test_the_reference_library_reads_what_weft_writes(self) -> None:
        self.weft("convert", "a.npz", "a.safetensors")
        read = load_file(self.folder / "a.safetensors")
        self.assertEqual(read.keys(), self.arrays.keys())
        for key, array in self.arrays.items():
            np.testing.assert_array_equal(read[key], array, strict=True)

    def test_each_command_reads_what_the_reference_library_writes(self) -> None:
        save_file(self.arrays, self.folder / "b", metadata={"format": "np"})
        self.assertEqual(self.weft("diff", "a.npz", "b"), b"")
        self.assertEqual(self.weft("info", "b"), self.weft("info", "a.npz"))
        piped = self.weft("hash", "-", stdin=(self.folder / "b").read_bytes())
        self.assertEqual(piped.split()[0], self.weft("hash", "a.npz").split()[0])
        self.weft("convert", "b", "c.npy", "--key", "scalar")
        self.assertEqual(np.load(self.folder / "c.npy"), 1.5)
