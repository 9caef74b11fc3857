"""Prints arrays in a real gdb. Its arguments are the paths of gdb and of the program to debug."""

import os
import re
import subprocess
import sys
import unittest
from subprocess import PIPE, STDOUT

SMALL = "Array[3] i32 x∈[1, 3] μ=2.000 σ=1.000 CPU [1, 2, 3]"
DEFERRED = "Array[1000, 1000] n=1000000 x∈[2.000, 2.000] μ=2.000 σ=0. CPU pending(add)"


def debug(*commands: str) -> list[str]:
    """The lines that gdb and the program write, when `commands` run at the stop in `main`."""
    gdb, program = sys.argv[1:]
    script = ["source tools/gdb/printer.py", "run", "frame function main", *commands, "continue"]
    words = [os.path.realpath(gdb), "-nx", "-batch", "-iex", "set debuginfod enabled off"]
    words += [word for command in script for word in ("-ex", command)]
    environment = os.environ | {"LC_ALL": "C.UTF-8", "ASAN_OPTIONS": "detect_leaks=0"}
    done = subprocess.run([*words, program], env=environment, stdout=PIPE, stderr=STDOUT)
    output = done.stdout.decode()
    if done.returncode != 0:
        raise AssertionError(f"gdb gave {done.returncode}:\n{output}")
    return output.splitlines()


class PrinterTest(unittest.TestCase):
    def test_variables_references_and_members_show_the_summary(self) -> None:
        lines = debug("print small", "print reference", "print layer", "info locals")
        self.assertIn(f"$1 = {SMALL}", lines)
        self.assertIn(SMALL, next(line for line in lines if line.startswith("$2 = ")))
        self.assertIn("$3 = {weights = Array[2] i32 μ=2.500 σ=0.707 CPU [2, 3], size = 2}", lines)
        self.assertIn(f"small = {SMALL}", lines)

    def test_looking_computes_nothing_in_the_program(self) -> None:
        lines = debug("print deferred")
        self.assertIn(f"$1 = {DEFERRED}", lines)
        self.assertIn("kernels: 0", lines)
        self.assertIn(f"afterwards: {DEFERRED}", lines)

    def test_an_array_that_is_not_constructed_does_no_harm(self) -> None:
        lines = debug("print *(weft::Array *) garbage", "print small")
        self.assertIn("$1 = <not a valid array>", lines)
        self.assertIn(f"$2 = {SMALL}", lines)
        self.assertIn(f"afterwards: {DEFERRED}", lines)
        self.assertEqual(re.findall(r"received signal (\w+)", "\n".join(lines)), ["SIGTRAP"] * 2)
