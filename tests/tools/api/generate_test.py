"""The generated code, against the declarations that it follows from."""

import contextlib
import tempfile
import unittest
from pathlib import Path

from tools.api import generate
from tools.api.overloads import overloads_file
from tools.api.parse import parse
from tools.api.rows import rows_file
from tools.api.scopes import scopes_file
from tools.api.signatures import read_signatures
from tools.api.trees import result_trees, tree_fields

TYPES = """
#include <initializer_list>
namespace weft {
struct KeywordsOnly {};
class Array {};
class ArrayLike { public: ArrayLike(std::initializer_list<int>); };
struct BlurOptions {
  KeywordsOnly _ = KeywordsOnly();
  double sigma = 2 * 0.5;  // In pixels; see f(a, b).
};
"""


def signatures_of(declarations):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("blur.h").write_text(TYPES + declarations + "}")
        return read_signatures(parse(["blur.h"]))


class CheckedInTest(unittest.TestCase):
    def test_files_are_up_to_date(self):
        files = generate.files()
        stale = {file for file in generate.on_disk() if file.read_text() != files.get(file)}
        stale |= files.keys() - generate.on_disk()
        self.assertEqual(stale, set(), "run: tools/bazel run //tools/api:generate")


class NewFunctionTest(unittest.TestCase):
    def setUp(self):
        self.blur = signatures_of("""
            // Smooths `a`.
            Array blur(const ArrayLike& a, int axis = -1, const char* default_ = "a, b",
                       const BlurOptions& options = {});
        """)

    def test_its_comments_are_read(self):
        self.assertEqual(self.blur[0].comment, "Smooths `a`.")
        self.assertEqual(self.blur[0].keywords[0].comment, "In pixels; see f(a, b).")

    def test_its_options_may_follow_any_argument(self):
        text = overloads_file(self.blur)
        self.assertIn('return (blur)(a, axis, "a, b", options);', text)
        self.assertIn('return (blur)(a, -1, "a, b", options);', text)

    def test_its_scope_names_each_attribute(self):
        self.assertIn(
            '{"blur", a, detail::Attribute("axis", axis), detail::Attribute("default", default_), '
            'detail::Attribute("sigma", options.sigma)}',
            scopes_file(self.blur),
        )

    def test_its_row_has_the_names_and_defaults(self):
        text = rows_file(self.blur)
        self.assertIn('{"a", {"axis", -1}, {"default", "a, b"}}', text)
        self.assertIn('visit(&weft::BlurOptions::sigma, {"sigma", 2 * 0.5});', text)

    def test_its_result_is_a_tree_with_the_names_of_its_members(self):
        twice = signatures_of("struct Parts { Array low, high; }; Parts f(); Parts g();")
        text = tree_fields(result_trees(twice))
        self.assertEqual(text.count("std::tie(result.low, result.high)"), 1)
        self.assertIn('{"low", "high"}', text)

    def test_a_result_that_cannot_be_a_tree_is_refused(self):
        mixed = signatures_of("struct Fit { Array x; int rank; }; Fit f();")
        with self.assertRaisesRegex(ValueError, "weft::Fit::rank must be Array"):
            tree_fields(result_trees(mixed))

    def test_an_overload_that_gcc_would_find_ambiguous_is_refused(self):
        declaration = "Array f(int n, const ArrayLike& b = {1}, const BlurOptions& options = {});"
        with self.assertRaisesRegex(ValueError, "template <class = void>"):
            overloads_file(signatures_of(declaration))
        tie_broken = signatures_of("template <class = void> " + declaration)
        self.assertIn("template <>", overloads_file(tie_broken))
