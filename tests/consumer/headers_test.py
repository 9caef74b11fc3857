"""Every public header compiles alone."""

import tempfile
import unittest
from pathlib import Path

from tests.consumer.support import TOOLS, WARNINGS, run


class HeadersTest(unittest.TestCase):
    def test_each_compiles_alone_under_gcc_12(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "weft").symlink_to(Path.cwd())
        flags = ["-std=c++20", *WARNINGS, "-fsyntax-only", f"-I{folder}"]
        flags += [f"-isystem{path}" for path in Path("..").glob("weft_*/include")]
        paths = ["weft.h", *run("tools/docs/public").split()]
        for path in paths:
            with self.subTest(path):
                run(TOOLS / "g++", *flags, "-xc++", "-", input=f'#include "weft/{path}"\n')
