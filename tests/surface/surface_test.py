"""Nothing that users may rely on goes or changes. tests/consumer checks the targets."""

import re
import subprocess
import unittest
from pathlib import Path

from tests.conformance.harness.runner import Runner
from tests.surface import record
from tools.docs.declarations import one_per_line
from tools.docs.reference import headers

HEADERS = {path: header for page in headers().values() for path, header in page.items()}

# Their targets are private. What they declare comes with the headers that need it.
INDIRECT = ("array/base/", "array/types/", "ops/common/")
INCLUDES = [
    f"weft/{path}" for path in sorted(["weft.h", *HEADERS]) if not path.startswith(INDIRECT)
]


def output(*command):
    return subprocess.check_output(command, text=True)


def declarations():
    for header in HEADERS.values():
        for entry in header.entries:
            namespace = re.match(r"(?:[a-z]\w*::)*", entry.names[0])[0]
            heirs = re.findall(r"`(\w+)`", entry.comment) if " methods" in entry.names[0] else []
            for line in one_per_line(entry.code, f"{', '.join(heirs)}: " if heirs else ""):
                # Internal names are free to change.
                line = re.sub(r"\bdetail(::\w+)+|\bCellBase\b", "_", line)
                yield entry.names[0], f"weft::{namespace} {line}"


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


class SurfaceTest(unittest.TestCase):
    maxDiff = None

    def test_headers(self):
        record.compare(self, "header", INCLUDES)

    def test_declarations(self):
        by_name = sorted(declarations(), key=lambda pair: pair[0])
        record.compare(self, "c++", [line for _, line in by_name])

    def test_commands_and_flags(self):
        record.compare(self, "command", sorted(commands()))

    def test_functions_by_name(self):
        record.compare(self, "call", calls())

    def test_javascript_exports(self):
        names = output("tests/wasm/with_package.sh", "exports.js").splitlines()
        record.compare(self, "js", sorted(names))


class RecordTest(unittest.TestCase):
    def test_a_removal_fails(self):
        with self.assertRaisesRegex(AssertionError, r"(?s)must stay.*header weft/weft.h"):
            record.compare(self, "header", INCLUDES[:-1])
