"""A build from nothing, in another folder, has the bytes of the one in the cache of results."""

import tempfile
import unittest
from pathlib import Path

from tests.consumer.checkout import commit_checkout
from tests.consumer.support import run

TARGET = "//:dist"


class RebuildTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
        commit_checkout(self.folder / "weft")
        self.addCleanup(self.bazel, "clean", "--expunge")

    def bazel(self, *arguments):
        startup = [f"--output_base={self.folder}/output", "--nohome_rc"]
        return run("tools/bazel", *startup, *arguments, cwd=self.folder / "weft")

    def build(self, *options):
        self.bazel("clean")
        self.bazel("build", *options, TARGET)
        (output,) = self.bazel("cquery", "--output=files", TARGET).split()
        return (self.folder / "weft" / output).read_bytes()

    def test_compiling_again_gives_the_same_bytes(self):
        self.assertTrue(self.build() == self.build("--disk_cache="))
