"""The conformance cases of every theme, for `--runner` to make through the npm package."""

import importlib
import unittest
from collections.abc import Iterator
from pathlib import Path

# JavaScript has no operators on arrays, and so no `+=` through an index.
LEFT_OUT = ("operators_test", "test_index.add_")


def _cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _cases(test) if isinstance(test, unittest.TestSuite) else [test]


def load_tests(loader: unittest.TestLoader, *_: object) -> unittest.TestSuite:
    paths = sorted(Path("tests/conformance").glob("*/*_test.py"))
    modules = (importlib.import_module(".".join(path.with_suffix("").parts)) for path in paths)
    every = _cases(unittest.TestSuite(map(loader.loadTestsFromModule, modules)))
    return unittest.TestSuite(
        case for case in every if not any(name in case.id() for name in LEFT_OUT)
    )
