"""No public header or declaration goes or changes."""

import unittest

from tests.surface import record
from tests.surface.promises import promises
from tools.docs.public import headers

HEADERS = {path: header for page in headers().values() for path, header in page.items()}

# Their targets are private. What they declare comes with the headers that need it.
INDIRECT = ("array/base/", "array/types/", "ops/common/")
INCLUDES = [
    f"weft/{path}" for path in sorted(["weft.h", *HEADERS]) if not path.startswith(INDIRECT)
]


class CppTest(unittest.TestCase):
    maxDiff = None

    def test_headers(self):
        record.compare(self, "header", INCLUDES)

    def test_declarations(self):
        record.compare(self, "c++", promises(HEADERS.values()))


class RecordTest(unittest.TestCase):
    def test_a_removal_fails(self):
        with self.assertRaisesRegex(AssertionError, r"(?s)must stay.*header weft/weft.h"):
            record.compare(self, "header", INCLUDES[:-1])
