"""A type that a transform cannot take is one short compiler error, which says what to do."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GCC_PREFIX = Path("../weft_consumer/cmake").resolve().parents[1]
TARGET = "x86_64-conda-linux-gnu"

PRELUDE = """
#include "weft/graph/autodiff.h"
#include "weft/graph/cond.h"
#include "weft/graph/jit.h"
#include "weft/graph/loops.h"
#include "weft/graph/vmap.h"

namespace np = weft;
using np::Array;

struct Point { Array x, y; };
struct Model { Array w; double rate; auto fields() { return std::tie(w, rate); } };
struct Nest { Point point; auto fields() { return std::tie(point); } };
struct Misnamed {
  Array a, b;
  auto fields() { return std::tie(a, b); }
  static constexpr std::array field_names = {"a"};
};

extern Array x;
extern Point point;
extern Model model;
extern Nest nest;

Array of_array(const Array&);
Array of_point(const Point&);
Array of_points(const std::vector<Point>&);
Array of_model(const Model&);
Array of_nest(const Nest&);
Array of_both(const Array&, const Point&);
Point to_point(const Array&);
Point same_point(const Point&);
Point step_point(const Array&, const Point&);
std::pair<Point, Array> keep_point(const Point&, const Array&);
std::pair<Array, Point> to_point_each_step(const Array&, const Array&);
double to_double(const Array&);
std::pair<double, Array> to_double_and_extra(const Array&);
std::pair<Array, Point> to_loss_and_point(const Array&);
"""

GIVE_FIELDS = "give a struct `auto fields() { return std::tie(a, b); }`"
NO_NUMBERS = "keep the Array in place of its item()"
LOSS = "a loss must return a 0-d Array"

MISTAKES = {
    "np::grad(of_point)(point)": GIVE_FIELDS,
    "np::grad(of_points)(std::vector{point})": GIVE_FIELDS,
    "np::grad<0, 1>(of_both)(x, point)": GIVE_FIELDS,
    "np::grad(of_nest)(nest)": GIVE_FIELDS,
    "np::grad(of_model)(model)": NO_NUMBERS,
    "Array g = np::grad(to_double)(x)": LOSS,
    "np::grad(to_double_and_extra)(x)": LOSS,
    "np::value_and_grad(of_point)(point)": GIVE_FIELDS,
    "auto [value, g] = np::value_and_grad(to_double)(x)": LOSS,
    "np::jacobian(of_point)(point)": GIVE_FIELDS,
    "np::jacobian(to_point)(x)": GIVE_FIELDS,
    "Array j = np::jacobian(to_double)(x)": NO_NUMBERS,
    "np::vjp(of_point, point)": GIVE_FIELDS,
    "np::vjp(to_point, x).second(point)": GIVE_FIELDS,
    "np::vjp(to_double, x)": NO_NUMBERS,
    "np::jvp(of_point, std::tuple(point), std::tuple(point))": GIVE_FIELDS,
    "np::jvp(of_array, std::tuple(x), std::tuple(point))": GIVE_FIELDS,
    "np::jvp(to_point, std::tuple(x), std::tuple(x))": GIVE_FIELDS,
    "np::jvp(to_double, std::tuple(x), std::tuple(x))": NO_NUMBERS,
    "np::jit(same_point)(point)": GIVE_FIELDS,
    "np::jit(of_model)(model)": NO_NUMBERS,
    "np::jit(to_point)(x)": GIVE_FIELDS,
    "np::jit(to_double)(x)": NO_NUMBERS,
    "np::jit(np::grad(of_point))(point)": GIVE_FIELDS,
    "np::vmap(same_point)(point)": GIVE_FIELDS,
    "np::vmap(of_model)(model)": NO_NUMBERS,
    "np::vmap(to_point)(x)": GIVE_FIELDS,
    "np::vmap(to_double)(x)": NO_NUMBERS,
    "np::scan(keep_point, point, x)": GIVE_FIELDS,
    "np::scan(to_point_each_step, x, x)": GIVE_FIELDS,
    "np::fori_loop(0, 3, step_point, point)": GIVE_FIELDS,
    "np::while_loop(of_point, same_point, point)": GIVE_FIELDS,
    "np::cond(x, to_point, to_point, x)": GIVE_FIELDS,
    "np::checkpoint(to_point)(x)": GIVE_FIELDS,
}

# Enough for the error and three steps of its trace, each with its line of source.
MOST_LINES = 13


class Diagnostics:
    compiler = []
    precompiled_suffix = ""

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (folder / "weft").symlink_to(Path.cwd())
        cls.prelude = folder / "prelude.h"
        cls.prelude.write_text(PRELUDE)
        cls.command = [*cls.compiler, "-std=c++20", "-Wall", "-Wextra", f"-I{folder}"]
        precompiled = f"{cls.prelude}{cls.precompiled_suffix}"
        subprocess.run([*cls.command, "-xc++-header", cls.prelude, "-o", precompiled], check=True)

    def output_for(self, statement):
        flags = ["-fsyntax-only", "-Wno-unused-variable", "-include", self.prelude]
        source = f"void use() {{ {statement}; }}\n"
        command = [*self.command, *flags, "-xc++", "-"]
        return subprocess.run(command, input=source, capture_output=True, text=True).stderr

    def check_one_error(self, output, words):
        errors = re.findall(r"(?:error|warning): .*", output)
        self.assertEqual(len(errors), 1, output)
        self.assertIn(words, errors[0])

    def test_each_mistake_is_one_short_error(self):
        for statement, words in MISTAKES.items():
            with self.subTest(statement):
                output = self.output_for(statement)
                self.check_one_error(output, words)
                trace = re.findall(r"^(?!In file included| +from ).+", output, re.MULTILINE)
                self.assertLessEqual(len(trace), MOST_LINES, output)

    def test_names_must_match_the_fields(self):
        output = self.output_for("np::flatten_tree(Misnamed())")
        self.check_one_error(output, "one name for each field")

    def test_what_is_not_followed_need_not_be_a_tree(self):
        statements = [
            "np::vmap(of_both)(x, point)",
            "np::grad(of_both)(x, point)",
            "np::value_and_grad(to_loss_and_point)(x)",
        ]
        self.assertEqual(self.output_for("; ".join(statements)), "")


class ClangTest(Diagnostics, unittest.TestCase):
    compiler = [
        Path(sys.prefix, "bin/clang++-22"),
        f"--target={TARGET}",
        f"--sysroot={GCC_PREFIX / TARGET / 'sysroot'}",
        f"--gcc-toolchain={GCC_PREFIX}",
    ]
    precompiled_suffix = ".pch"


class GccTest(Diagnostics, unittest.TestCase):
    compiler = [GCC_PREFIX / "bin/g++"]
    precompiled_suffix = ".gch"
