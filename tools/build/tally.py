"""Counts what passed and failed in a CI run, and exits with 1 unless everything passed.

Prints a line for each failure, then "N passed, N failed". Test cases and lint checks count one
each, and so does every build failure, crash and timeout.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

type Verdict = Literal["passed", "failed", "skipped"]


class Outcome(NamedTuple):
    verdict: Verdict
    name: str


def with_exit(outcomes: list[Outcome], succeeded: bool, name: str) -> list[Outcome]:
    """Adds a failure for a process that failed though none of its own outcomes says so."""
    explained = any(outcome.verdict == "failed" for outcome in outcomes)
    return outcomes if succeeded or explained else [*outcomes, Outcome("failed", name)]


def case_verdict(case: ElementTree.Element) -> Verdict:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    # GoogleTest marks a DISABLED_ case as not run.
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return "skipped"
    return "passed"


def case_outcomes(label: str, result: dict[str, Any]) -> Iterator[Outcome]:
    for output in result.get("testActionOutput", []):
        if output["name"] != "test.xml":
            continue
        try:
            report = ElementTree.parse(unquote(urlparse(output["uri"]).path))
        except ElementTree.ParseError:
            yield Outcome("failed", f"{label} left a broken report")
            continue
        for case in report.iter("testcase"):
            name = ".".join(filter(None, [case.get("classname"), case.get("name")]))
            yield Outcome(case_verdict(case), f"{label} {name}")


def bazel_outcomes(events: Path) -> Iterator[Outcome]:
    for line in events.read_text().splitlines():
        event = json.loads(line)
        if "testResult" in event:
            label, result = event["id"]["testResult"]["label"], event["testResult"]
            cases = list(case_outcomes(label, result))
            status = result.get("status")
            yield from with_exit(cases, status == "PASSED", f"{label} {status}")
        elif "targetCompleted" in event["id"]:
            built = event.get("completed", {}).get("success")
            incompatible = event.get("aborted", {}).get("reason") == "SKIPPED"
            if not built and not incompatible:
                yield Outcome("failed", f"{event['id']['targetCompleted']['label']} did not build")


def lint_outcomes(log: Path) -> Iterator[Outcome]:
    for line in log.read_text(errors="replace").splitlines():
        match line.split(": "):
            case ["PASSED", name]:
                yield Outcome("passed", name)
            case ["FAILED", name]:
                yield Outcome("failed", name)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=Path, required=True, help="Bazel's build events, as JSON")
    parser.add_argument("--bazel-status", type=int, required=True)
    parser.add_argument("--lint-log", type=Path, required=True, help="what tools/lint printed")
    parser.add_argument("--lint-status", type=int, required=True)
    parser.add_argument("--no-skips", action="store_true", help="count a skipped case as failed")
    args = parser.parse_args()

    outcomes = [
        *with_exit(list(bazel_outcomes(args.events)), args.bazel_status == 0, "bazel test"),
        *with_exit(list(lint_outcomes(args.lint_log)), args.lint_status == 0, "tools/lint"),
    ]
    if all(outcome.verdict == "skipped" for outcome in outcomes):
        outcomes.append(Outcome("failed", "nothing ran"))
    for verdict, name in outcomes:
        if verdict != "passed":
            print(f"{verdict}: {name}")
    verdicts = [outcome.verdict for outcome in outcomes]
    failed = verdicts.count("failed") + (verdicts.count("skipped") if args.no_skips else 0)
    print(f"{verdicts.count('passed')} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
