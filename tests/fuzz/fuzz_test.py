"""A short run of each fuzzer, from a fixed seed."""

import os
import unittest
from pathlib import Path

from tests.fuzz.fuzz import fuzz

RUNS = 1_000_000 if os.environ.get("WEFT_FULL") == "1" else 20_000


class FuzzTest(unittest.TestCase):
    def expect_no_finding(self, name: str) -> None:
        findings = Path(os.environ["TEST_UNDECLARED_OUTPUTS_DIR"])
        self.assertEqual(fuzz(name, findings, ["-seed=1", f"-runs={RUNS}", "-verbosity=0"]), 0)

    def test_mutated_npy_data_is_read_or_refused(self) -> None:
        self.expect_no_finding("npy")

    def test_mutated_archives_are_read_or_refused(self) -> None:
        self.expect_no_finding("zip")

    def test_mutated_safetensors_are_read_or_refused(self) -> None:
        self.expect_no_finding("safetensors")

    def test_mutated_tables_are_read_or_refused(self) -> None:
        self.expect_no_finding("text")
