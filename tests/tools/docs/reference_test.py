"""The reference pages, and how they are read from headers."""

import unittest

from tools.docs.declarations import Entry, parse
from tools.docs.reference import pages


def entries(code: str) -> list[Entry]:
    return list(
        parse(f"#pragma once\n\nnamespace weft {{\n{code}\n}}  // namespace weft\n").entries
    )


class PagesTest(unittest.TestCase):
    def test_pages_are_up_to_date(self) -> None:
        stale = [str(file) for file, text in pages().items() if file.read_text() != text]
        self.assertEqual(stale, [], "run: tools/bazel run //tools/docs:reference")


class DeclarationsTest(unittest.TestCase):
    def test_overloads_share_the_comment_above_them(self) -> None:
        code = "// The largest.\ntemplate <class = void>\nArray(max)(A a = {});\nArray(max)(B b);"
        expected = Entry(("max",), "The largest.", "Array max(A a = {});\nArray max(B b);")
        self.assertEqual(entries(code), [expected])

    def test_names_carry_their_namespace_and_internal_ones_are_left_out(self) -> None:
        code = "namespace detail {\nvoid f();\n}\nnamespace random {\nvoid seed();\n}"
        self.assertEqual([entry.names for entry in entries(code)], [("random::seed",)])

    def test_methods_of_an_internal_base_are_public(self) -> None:
        code = """\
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
        self.assertEqual(
            entries(code)[0], Entry(("Root methods",), "Those of `A`.", "int size() const;")
        )

    def test_a_member_keeps_its_braces_before_an_aligned_comment(self) -> None:
        code = "struct A {\n  Ints b = {};    // Some.\n};"
        self.assertEqual([entry.code for entry in entries(code)], [code])

    def test_bodies_and_private_members_are_left_out(self) -> None:
        code = """\
class A {
 public:
  // From a '{'.
  A(int n) : n_{n} {}
  int get(B b = {}) const {
    return n_;
  }
  // For the planner.
  detail::Node* node();

 private:
  int n_;
};"""
        expected = (
            "class A {\n public:\n  // From a '{'.\n  A(int n);\n  int get(B b = {}) const;\n};"
        )
        self.assertEqual([entry.code for entry in entries(code)], [expected])
