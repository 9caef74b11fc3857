"""What the reference and the record of the public surface take from a header."""

import contextlib
import tempfile
import unittest
from pathlib import Path

from tests.surface.promises import promises
from tools.docs.headers import Reader
from tools.docs.reference import code


def read(text, others=None):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, content in {"ops/theme.h": text, **(others or {})}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content)
        return Reader(["ops/theme.h"]).header("ops/theme.h")


def in_weft(text):
    return f"#pragma once\n\nnamespace weft {{\n{text}\n}}  // namespace weft\n"


def entries(text):
    return [(entry.names, entry.comment, code(entry)) for entry in read(in_weft(text)).entries]


def codes(text):
    return [shown for _, _, shown in entries(text)]


class EntriesTest(unittest.TestCase):
    def test_overloads_share_the_comment_above_them(self):
        text = "// The largest.\ntemplate <class = void>\nint(max)(int a = {});\nint(max)(char b);"
        expected = (["max"], "The largest.", "int max(int a = {});\nint max(char b);")
        self.assertEqual(entries(text), [expected])

    def test_a_comment_or_a_blank_line_starts_an_entry(self):
        text = "void a();\nvoid b();\n// Größer.\nvoid c();\n\n// Of nothing.\n\nvoid d();"
        found = [(names, comment) for names, comment, _ in entries(text)]
        self.assertEqual(found, [(["a", "b"], ""), (["c"], "Größer."), (["d"], "")])

    def test_names_carry_their_namespace_and_internal_ones_are_left_out(self):
        text = "namespace detail {\nvoid f();\n}\nnamespace random {\nvoid seed();\n}"
        self.assertEqual([names for names, _, _ in entries(text)], [["random::seed"]])

    def test_what_repeats_a_declaration_is_left_out(self):
        text = "struct A;\nstruct A {\n  int f();\n};\ninline int A::f() { return 0; }"
        self.assertEqual(codes(text), ["struct A {\n  int f();\n};"])

    def test_a_variable_template_is_shown_once(self):
        shown = "template <class T>\nconstexpr bool kIs = true;"
        self.assertEqual(codes(f"{shown}\nstatic_assert(kIs<int> && kIs<char>);"), [shown])

    def test_attributes_and_aligned_comments_stay(self):
        for text in ["[[nodiscard]] int f();", "struct A {\n  int b = {};    // Some.\n};"]:
            self.assertEqual(codes(text), [text])

    def test_bodies_and_private_and_internal_members_are_left_out(self):
        text = """\
namespace detail {
struct Node;
}

class A {
 public:
  // From a '{'.
  A(int n = true ? 1 : 2) : n_{n} {}
  A(auto a, auto b) : n_(a + b) {}

  // For the planner.
  detail::Node* node();
  int get(int b = {}) const {
    return n_;
  }

 private:
  friend A make();
  int n_;
};"""
        expected = """\
class A {
 public:
  // From a '{'.
  A(int n = true ? 1 : 2);
  A(auto a, auto b);

  int get(int b = {}) const;
};"""
        self.assertEqual(codes(text), [expected])

    def test_methods_of_an_internal_base_are_public(self):
        text = """\
namespace detail {
class Root {
 public:
  Root();

  int size() const { return n_; }

 private:
  int n_;
};
}
class A : public detail::Root {};"""
        self.assertEqual(entries(text)[0], (["Root methods"], "Those of `A`.", "int size() const;"))

    def test_a_header_that_does_not_compile_is_an_error(self):
        with self.assertRaisesRegex(ValueError, "Unknown"):
            entries("Unknown f();")


class GeneratedTest(unittest.TestCase):
    LONG = "// The sum.\nint sum(int a, int axis = 0, char options = {});"
    SHORT = """\
template <class = void>
int sum(int a, char options) {
  return sum(a, 0, options);
}
inline int sum(char a) { return sum(a, 0); }"""

    def setUp(self):
        include = '#include "weft/ops/generated/theme.h"  // IWYU pragma: export\n'
        generated = {"ops/generated/theme.h": in_weft(self.SHORT)}
        self.header = read(in_weft(self.LONG) + include, generated)

    def test_the_reference_leaves_it_out(self):
        self.assertEqual(self.header.exports, [])
        shown = [code(entry) for entry in self.header.entries]
        self.assertEqual(shown, ["int sum(int a, int axis = 0, char options = {});"])

    def test_the_record_has_it_as_if_the_theme_declared_it(self):
        by_hand = read(in_weft(f"int sum(char a);\n{self.LONG}\nint sum(int a, char options);"))
        expected = [
            "weft:: int sum(char a);",
            "weft:: int sum(int a, char options);",
            "weft:: int sum(int a, int axis = 0, char options = {});",
        ]
        self.assertEqual(promises([self.header]), expected)
        self.assertEqual(promises([by_hand]), expected)


class PromisesTest(unittest.TestCase):
    def test_members_keep_their_order_and_internal_names_are_not_promised(self):
        text = """\
namespace detail {
constexpr int kSize = 1;
}

struct Options {
  int z = detail::kSize;  // Some.
  int a = 0;
};"""
        expected = ["struct Options", "Options: int z = _;", "Options: int a = 0;"]
        self.assertEqual(promises([read(in_weft(text))]), [f"weft:: {line}" for line in expected])
