"""No command, or name in `weft call` or JavaScript, goes or changes."""

import re
import subprocess
import unittest
from pathlib import Path

from tests.conformance.harness.runner import Runner
from tests.surface import record


def output(*command):
    return subprocess.check_output(command, text=True)


def commands(*words):
    """Each subcommand and flag that the help shows."""
    text = output("tools/cli/weft", *words, "--help")
    yield " ".join(["weft", *words])
    for line in re.findall(r"^ {2,10}(-.*)", text, re.MULTILINE):
        flags = re.match(r"(-[\w-]+,? *)+", line)[0]
        yield from (" ".join(["weft", *words, flag]) for flag in re.findall(r"[\w-]+", flags))
    for name in re.findall(r"^  (\w+)", text.partition("SUBCOMMANDS:")[2], re.MULTILINE):
        yield from commands(*words, name)


def calls():
    """The names that `weft call` and JavaScript take."""
    functions = Runner(Path("tests/surface/registry_runner"), "CPU").functions
    for name, function in sorted(functions.items()):
        names = [p.name for p in function.parameters if not p.keyword_only]
        yield f"{name}({', '.join(names)})"
        yield from (f"{name} {p.name}=" for p in function.parameters if p.keyword_only)


class NamesTest(unittest.TestCase):
    maxDiff = None

    def test_commands_and_flags(self):
        record.compare(self, "command", sorted(commands()))

    def test_functions_by_name(self):
        record.compare(self, "call", calls())

    def test_javascript_exports(self):
        names = output("tests/wasm/with_package.sh", "exports.js").splitlines()
        record.compare(self, "js", sorted(names))
