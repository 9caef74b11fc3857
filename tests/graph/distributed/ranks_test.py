"""Runs the C++ tests of the world on several ranks."""

import os
import subprocess
import unittest

from tests.graph.distributed.launch import mpirun

# The ranks would all write to the files that these name.
BAZELS_OWN = ("XML_OUTPUT_FILE", "TEST_PREMATURE_EXIT_FILE", "TESTBRIDGE_TEST_ONLY")


class RanksTest(unittest.TestCase):
    def check(self, ranks):
        result = subprocess.run(
            [*mpirun(ranks), "tests/graph/distributed/world_test"],
            env={name: value for name, value in os.environ.items() if name not in BAZELS_OWN},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        for rank in range(ranks):
            self.assertIn(f"rank {rank} of {ranks}", result.stdout)

    def test_two_ranks(self):
        self.check(2)

    def test_three_ranks(self):
        self.check(3)

    def test_four_ranks(self):
        self.check(4)
