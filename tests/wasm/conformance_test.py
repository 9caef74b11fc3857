"""The conformance cases of every theme, for `--runner` to make through the npm package."""

import re
import unittest

from tests.conformance import every_theme
from tools.build.run_unittest import cases_of

# JavaScript has no operators on arrays, and so no `+=` through an index.
LEFT_OUT = re.compile(r"operators_test|test_index\.add_$")


def load_tests(loader: unittest.TestLoader, *_: object) -> unittest.TestSuite:
    every = cases_of(every_theme.load_tests(loader))
    return unittest.TestSuite(case for case in every if not LEFT_OUT.search(case.id()))
