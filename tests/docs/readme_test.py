import subprocess
import unittest
from pathlib import Path


class ReadmeTest(unittest.TestCase):
    def test_the_program_prints_what_the_page_shows(self):
        output = subprocess.check_output(["tests/docs/readme"])
        self.assertIn(b"```text\n" + output + b"```", Path("README.md").read_bytes())
