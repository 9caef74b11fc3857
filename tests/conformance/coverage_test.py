"""Every function of the specification has a row, and every row and parameter has a case."""

import csv
import importlib
import os
import re
import unittest
from pathlib import Path

from tests.conformance.harness import runner
from tests.conformance.harness.cases import GROUPS

for path in sorted(Path(__file__).parent.glob("*/*_test.py")):
    importlib.import_module(f"tests.conformance.{path.parent.name}.{path.stem}")

# These take callbacks, so their rows are the runner's own.
CALLBACK_FUNCTIONS = (
    "apply_along_axis",
    "apply_over_axes",
    "piecewise",
    "fromfunction",
    "mask_indices",
)


class CasesTest(unittest.TestCase):
    maxDiff = None

    def test_functions_with_callbacks_have_rows(self) -> None:
        self.assertEqual(
            [name for name in CALLBACK_FUNCTIONS if name not in runner().functions], []
        )

    def test_every_function_and_parameter_is_in_a_case_that_succeeds(self) -> None:
        functions = runner().functions
        unused = {name: {"()", *(p.name for p in f.parameters)} for name, f in functions.items()}
        for group in GROUPS:
            missing = unused[group.name]
            for call in group.calls() if missing else ():
                used = {"()", *functions[group.name].named(call)}
                if missing & used and group.succeeds(call):
                    missing -= used
                if not missing:
                    break
        self.assertEqual({name: missing for name, missing in unused.items() if missing}, {})


class SpecificationTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        table = Path(os.environ.get("WEFT_DATA", "/nonexistent"), "../spec/functions.tsv")
        if not table.exists():
            self.skipTest("there is no table of functions beside WEFT_DATA")
        with table.open() as lines:
            self.listed = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
        self.functions = runner().functions
        self.present = [row for row in self.listed if row["name"] in self.functions]

    def test_every_function_has_a_row(self) -> None:
        self.assertEqual([row["name"] for row in self.listed if row not in self.present], [])

    def test_rows_have_the_listed_parameters_in_order(self) -> None:
        wrong = {}
        for row in self.present:
            parameters = self.functions[row["name"]].parameters
            names = [p.name for p in parameters if not p.keyword_only]
            if keywords := [p.name for p in parameters if p.keyword_only]:
                names += ["*", *keywords]
            if names != re.findall(r"(?:^\[?|,\]? )([a-zA-Z_]\w*|\*)", row["parameters"]):
                wrong[row["name"]] = names
        self.assertEqual(wrong, {})
