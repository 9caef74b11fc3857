"""Runs the unittest cases of one file, and reports each to Bazel as JUnit XML.

Usage: run_unittest.py FILE [ARGUMENT...]

The file sees the arguments in `sys.argv`. Bazel's --test_filter selects cases by substring.
"""

import importlib
import os
import sys
import unittest
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree


def junit_report(names: Iterable[str], result: unittest.TestResult) -> ElementTree.ElementTree:
    suite = ElementTree.Element("testsuite", name=sys.argv[0])
    cases = {name: ElementTree.SubElement(suite, "testcase", name=name) for name in names}
    unexpected = [(test, "passed unexpectedly") for test in result.unexpectedSuccesses]
    outcomes = {"failure": result.failures + result.errors + unexpected, "skipped": result.skipped}
    for tag, tests in outcomes.items():
        for test, message in tests:
            # A subtest counts toward its case; a fixture that fails is a case of its own.
            name = getattr(test, "test_case", test).id()
            if name not in cases:
                cases[name] = ElementTree.SubElement(suite, "testcase", name=name)
            ElementTree.SubElement(cases[name], tag, message=ascii(message))
    return ElementTree.ElementTree(suite)


class RecordingResult(unittest.TextTestResult):
    """Also keeps the names of the cases that were started."""

    started: tuple[str, ...] = ()

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.started += (test.id(),)


def main() -> int:
    del sys.argv[0]
    path = Path(sys.argv[0])
    sys.path[0] = str(path.parent.absolute())
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{os.environ.get('TESTBRIDGE_TEST_ONLY', '')}*"]
    suite = loader.loadTestsFromModule(importlib.import_module(path.stem))
    if suite.countTestCases() == 0:
        sys.exit(f"{path} has no test case to run")
    result = unittest.TextTestRunner(verbosity=2, resultclass=RecordingResult).run(suite)
    assert isinstance(result, RecordingResult)
    if report := os.environ.get("XML_OUTPUT_FILE"):
        junit_report(result.started, result).write(report)
    return 0 if result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
