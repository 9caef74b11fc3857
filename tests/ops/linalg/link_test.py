"""Only the functions that call LAPACK bring it along."""

import unittest
from pathlib import Path


def needs_lapack(listing: str) -> bool:
    return "openblas" in Path(f"tests/ops/linalg/linked_by_{listing}.txt").read_text()


class LinkTest(unittest.TestCase):
    def test_math_and_the_solvers_need_none(self) -> None:
        self.assertEqual(list(filter(needs_lapack, ["math", "solve", "cholesky", "expm"])), [])

    def test_it_would_be_noticed(self) -> None:
        self.assertTrue(needs_lapack("polynomial"))
