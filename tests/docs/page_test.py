"""Usage: page_test.py PROGRAM PAGE"""

import subprocess
import sys
import unittest
from pathlib import Path


class PageTest(unittest.TestCase):
    def test_the_program_prints_what_the_page_shows(self):
        program, page = sys.argv[1:]
        output = subprocess.check_output([program])
        self.assertIn(b"```text\n" + output + b"```", Path(page).read_bytes())
