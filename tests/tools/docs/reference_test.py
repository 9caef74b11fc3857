"""The reference pages, against the public headers."""

import unittest

from tools.docs.public import headers
from tools.docs.reference import pages

PUBLIC = headers()


class PagesTest(unittest.TestCase):
    def test_pages_are_up_to_date(self):
        stale = [str(file) for file, text in pages(PUBLIC).items() if file.read_text() != text]
        self.assertEqual(stale, [], "run: tools/bazel run //tools/docs:reference")

    def test_functions_have_comments(self):
        bare = {
            one.name
            for page in PUBLIC.values()
            for header in page.values()
            for entry in header.entries
            for one in entry.declarations
            if one.is_function and not entry.comment
        }
        self.assertEqual(bare, set())
