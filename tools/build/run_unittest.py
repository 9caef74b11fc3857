"""Runs the unittest cases of one file, and reports each to Bazel as JUnit XML.

Usage: run_unittest.py FILE [ARGUMENT...]

The file sees the arguments in `sys.argv`. Bazel's --test_filter selects cases by substring.
"""

import importlib
import os
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree


class Result(unittest.TestResult):
    """A result that also knows the cases that passed."""

    def __init__(self) -> None:
        super().__init__()
        self.started: list[str] = []

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.started.append(test.id())
        print(test.id(), flush=True)

    def problems(self) -> Iterator[tuple[str, unittest.TestCase, str]]:
        """Yields the JUnit tag, the test and the message of everything that did not pass."""
        yield from (("failure", test, trace) for test, trace in self.failures + self.errors)
        yield from (("failure", test, "passed unexpectedly") for test in self.unexpectedSuccesses)
        yield from (("skipped", test, reason) for test, reason in self.skipped)

    def junit(self) -> ElementTree.ElementTree:
        suite = ElementTree.Element("testsuite")
        cases = {
            name: ElementTree.SubElement(suite, "testcase", name=name) for name in self.started
        }
        for tag, test, _ in self.problems():
            # A subtest counts toward its case; a fixture that fails is a case of its own.
            name = getattr(test, "test_case", test).id()
            if name not in cases:
                cases[name] = ElementTree.SubElement(suite, "testcase", name=name)
            ElementTree.SubElement(cases[name], tag)
        return ElementTree.ElementTree(suite)


def cases_of(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from cases_of(test) if isinstance(test, unittest.TestSuite) else [test]


def own_shard(suite: unittest.TestSuite) -> unittest.TestSuite:
    """This process's share of the cases, if the test has a `shard_count`."""
    if "TEST_TOTAL_SHARDS" not in os.environ:
        return suite
    Path(os.environ["TEST_SHARD_STATUS_FILE"]).touch()
    index, total = int(os.environ["TEST_SHARD_INDEX"]), int(os.environ["TEST_TOTAL_SHARDS"])
    return unittest.TestSuite(list(cases_of(suite))[index::total])


def main() -> int:
    del sys.argv[0]
    path = Path(sys.argv[0])
    sys.path[0] = str(path.parent.absolute())
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{os.environ.get('TESTBRIDGE_TEST_ONLY', '')}*"]
    suite = loader.loadTestsFromModule(importlib.import_module(path.stem))
    if suite.countTestCases() == 0:
        sys.exit(f"{path} has no test case to run")

    result = Result()
    own_shard(suite).run(result)
    for tag, test, message in result.problems():
        print(f"\n{tag.upper()}: {test.id()}\n{message}")
    if report := os.environ.get("XML_OUTPUT_FILE"):
        result.junit().write(report)
    return 0 if result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
