"""What the tests of other people's builds share."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

RUNFILES = Path.cwd()
TOOLS = Path("../weft_consumer/cmake").resolve().parent
WARNINGS = ["-Wall", "-Wextra", "-Werror"]
PROGRAMS = ["math", "gradient", "gpu"]


def run(*command, **options):
    """Its standard output. A failure shows all that it printed."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def sample(first_line):
    """The code in the guide that starts with this comment."""
    page = (RUNFILES / "docs/installing.md").read_text()
    (code,) = re.findall(rf"^```\w+\n({re.escape(first_line)}\n.*?)^```", page, re.M | re.S)
    return code


class ProjectTest(unittest.TestCase):
    """Has a copy of the project in `project`, in a folder outside the checkout."""

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(dir="/tmp")))
        cls.project = shutil.copytree("tests/consumer/project", cls.folder / "project")

    def check_math(self, program):
        a = np.arange(200_000.0).reshape(4, -1) / 200_000
        expected = [np.exp(a * a).sum(1).std(ddof=1), (a @ a.T).max()]
        np.testing.assert_allclose(np.fromstring(run(program, env={}), sep=" "), expected, 1e-5)

    def check_gradient(self, program):
        run(program, cwd=self.folder, env={})
        with np.load(self.folder / "gradient.npz") as saved:
            w = np.arange(5) / 4
            np.testing.assert_array_equal(saved["w"], w)
            np.testing.assert_allclose(saved["slope"], np.tanh(w) + w / np.cosh(w) ** 2, 1e-5)

    def check_gpu(self, program):
        lavapipe = ["tests/gpu/support/on_lavapipe.sh", "../weft_lavapipe/libvulkan.so.1"]
        device, total = run(*lavapipe, program).split()
        self.assertEqual(device, "Vulkan")
        np.testing.assert_allclose(float(total), np.sqrt(np.arange(1000)).sum(), 1e-5)

    def check_programs(self, folder):
        self.check_math(folder / "math")
        self.check_gradient(folder / "gradient")
        self.check_gpu(folder / "gpu")
