"""The conformance cases of every theme, for `--runner` to make through the npm package."""

import importlib
import unittest
from pathlib import Path

from tools.build.run_unittest import cases_of

# JavaScript has no operators on arrays, and so no `+=` through an index.
LEFT_OUT = ("operators_test", "test_index.add_")


def load_tests(loader: unittest.TestLoader, *_: object) -> unittest.TestSuite:
    paths = sorted(Path("tests/conformance").glob("*/*_test.py"))
    modules = (importlib.import_module(".".join(path.with_suffix("").parts)) for path in paths)
    every = cases_of(unittest.TestSuite(map(loader.loadTestsFromModule, modules)))
    return unittest.TestSuite(
        case for case in every if not any(name in case.id() for name in LEFT_OUT)
    )
