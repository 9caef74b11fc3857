"""Usage: page_test.py PROGRAM PAGE"""

import os
import subprocess
import sys
import unittest
from pathlib import Path


class PageTest(unittest.TestCase):
    def test_the_program_prints_what_the_page_shows(self):
        program, page = sys.argv[1:]
        # Open MPI does not start without a home.
        output = subprocess.check_output([program], env={"HOME": "/nonexistent"} | os.environ)
        self.assertIn(b"```text\n" + output + b"```", Path(page).read_bytes())
