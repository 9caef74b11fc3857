"""The cases of every theme as one test, for a runner that has them all."""

import importlib
import unittest
from pathlib import Path


def load_tests(loader: unittest.TestLoader, *_: object) -> unittest.TestSuite:
    paths = sorted(Path("tests/conformance").glob("*/*_test.py"))
    modules = (importlib.import_module(".".join(path.with_suffix("").parts)) for path in paths)
    return unittest.TestSuite(map(loader.loadTestsFromModule, modules))
