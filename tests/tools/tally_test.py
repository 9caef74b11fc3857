"""The last line of a CI run: tools/build/tally.py, and the reports of run_unittest.py."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PASSED = '<testcase name="a" status="run"/>'
FAILED = '<testcase name="b"><failure/><failure/></testcase>'
SKIPPED = '<testcase name="c"><skipped/></testcase>'
DISABLED = '<testcase name="DISABLED_d" status="notrun"/>'

UNITTEST_CASES = """
import unittest

class Cases(unittest.TestCase):
    def test_passes(self): pass
    def test_raises(self): raise KeyError
    def test_skips(self): self.skipTest("no data")
    def test_fails_in_two_subtests(self):
        for i in range(2):
            with self.subTest(i): self.fail()

class BrokenFixture(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise KeyError
    def test_never_runs(self): pass
"""


class TallyTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="with space ")))
        self.report = self.folder / "test.xml"
        self.events: list[object] = []

    def add_test(self, status: str, cases: str | None = None) -> None:
        if cases is not None:
            self.report.write_text(f"<testsuites><testsuite>{cases}</testsuite></testsuites>")
        outputs = [{"name": "test.xml", "uri": self.report.as_uri()}]
        result = {"status": status, "testActionOutput": outputs}
        self.events.append({"id": {"testResult": {"label": "//:test"}}, "testResult": result})

    def add_target(self, **payload: object) -> None:
        self.events.append({"id": {"targetCompleted": {"label": "//:target"}}, **payload})

    def tally(self, *options: str, bazel: int = 0, lint: int = 0, log: str = "") -> str:
        (self.folder / "events").write_text("".join(json.dumps(e) + "\n" for e in self.events))
        (self.folder / "log").write_text(log)
        command = [sys.executable, "tools/build/tally.py", *options]
        command += [f"--events={self.folder}/events", f"--bazel-status={bazel}"]
        command += [f"--lint-log={self.folder}/log", f"--lint-status={lint}"]
        run = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        line = run.stdout.splitlines()[-1]
        self.assertEqual(run.returncode == 0, line.endswith(" 0 failed"))
        return line

    def test_counts_cases_and_lint_checks(self) -> None:
        self.add_test("FAILED", PASSED + PASSED + FAILED)
        log = "PASSED: ruff\na.cc:1: error: text\nFAILED: mypy\n"
        self.assertEqual(self.tally(bazel=3, lint=1, log=log), "3 passed, 2 failed")

    def test_skipped_and_disabled_cases_fail_only_on_request(self) -> None:
        self.add_test("PASSED", PASSED + SKIPPED + DISABLED)
        self.assertEqual(self.tally(), "1 passed, 0 failed")
        self.assertEqual(self.tally("--no-skips"), "1 passed, 2 failed")

    def test_a_run_in_which_every_case_skips_fails(self) -> None:
        self.add_test("PASSED", SKIPPED)
        self.assertEqual(self.tally(), "0 passed, 1 failed")

    def test_crash_after_the_last_case_fails(self) -> None:
        self.add_test("FAILED", PASSED)
        self.assertEqual(self.tally(bazel=3), "1 passed, 1 failed")

    def test_timeout_that_cuts_the_report_short_fails(self) -> None:
        self.add_test("TIMEOUT", "<testcase")
        self.assertEqual(self.tally(bazel=3), "0 passed, 1 failed")

    def test_each_target_that_does_not_build_fails(self) -> None:
        self.add_target(completed={"success": True})
        self.add_target(aborted={"reason": "SKIPPED"})
        self.add_target(completed={})
        self.add_target(aborted={"reason": "ANALYSIS_FAILURE"})
        self.assertEqual(self.tally(bazel=1), "0 passed, 2 failed")

    def test_tool_that_dies_silently_fails(self) -> None:
        self.assertEqual(self.tally(bazel=37, lint=1), "0 passed, 2 failed")

    def test_counts_each_unittest_case_once(self) -> None:
        (self.folder / "cases.py").write_text(UNITTEST_CASES)
        run = subprocess.run(
            [sys.executable, "tools/build/run_unittest.py", self.folder / "cases.py"],
            env={"XML_OUTPUT_FILE": self.report},
            capture_output=True,
        )
        self.assertEqual(run.returncode, 1)
        self.add_test("FAILED")
        self.assertEqual(self.tally(bazel=3), "1 passed, 3 failed")
        self.assertEqual(self.tally("--no-skips", bazel=3), "1 passed, 4 failed")
