"""The weft program, run as a user runs it."""

import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np

WEFT = Path("tools/cli/weft").absolute()

X = np.arange(6.0).reshape(2, 3)
SQUARE = np.array([[4.0, 1.0], [2.0, 3.0]])


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        np.save(self.folder / "x.npy", X)
        np.save(self.folder / "square.npy", SQUARE)

    def weft(self, *words: str, **streams: Any) -> subprocess.CompletedProcess[str]:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        return subprocess.run([WEFT, *words], cwd=self.folder, text=True, **streams)

    def output(self, *words: str) -> str:
        done = self.weft(*words)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def assert_saves(self, command: str, *expected: Any) -> None:
        self.assertEqual(self.output("call", *command.split(), "-o", "out.npz"), "")
        with np.load(self.folder / "out.npz") as saved:
            self.assertEqual(saved.files, [f"arr_{i}" for i in range(len(expected))])
            for name, want in zip(saved.files, expected, strict=True):
                np.testing.assert_allclose(saved[name], want, rtol=1e-12, strict=True)

    def assert_refused(self, words: list[str], reason: str) -> None:
        done = self.weft(*words)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertRegex(done.stderr, r"\Aweft: [^\n]+\n\Z")
        self.assertIn(reason, done.stderr)


class ProgramTest(CommandTest):
    def test_help_lists_the_subcommands(self) -> None:
        self.assertRegex(self.output("--help"), r"(?s)call.*devices")

    def test_help_of_call_describes_the_arguments(self) -> None:
        self.assertIn("KEY=ARG", self.output("call", "--help"))

    def test_version_is_three_numbers(self) -> None:
        self.assertRegex(self.output("--version"), r"\Aweft \d+\.\d+\.\d+\n\Z")

    def test_devices_start_with_the_cpu(self) -> None:
        self.assertEqual(self.output("devices").splitlines()[0], "CPU")

    def test_a_missing_or_unknown_subcommand_is_refused(self) -> None:
        self.assert_refused([], "subcommand")
        self.assert_refused(["cal"], "cal")
        self.assert_refused(["devices", "all"], "all")

    def test_output_that_cannot_be_written_is_an_error(self) -> None:
        with (self.folder / "x.npy").open() as read_only:
            done = self.weft("devices", stdout=read_only)
        self.assertEqual(done.returncode, 2)
        self.assertIn("standard output", done.stderr)


class CallTest(CommandTest):
    def test_results_print_as_in_numpy(self) -> None:
        self.assertEqual(self.output("call", "transpose", "x.npy"), f"{X.T}\n")
        self.assertEqual(self.output("call", "split", "[1, 2]", "2"), "[1]\n[2]\n")
        self.assertEqual(self.output("call", "array_equal", "1", "1"), "True\n")
        self.assertEqual(self.output("call", "promote_types", "int8", "uint8"), "int16\n")
        self.assertEqual(self.output("call", "array_str", "x.npy"), f"{X}\n")

    def test_a_lone_text_is_printed_with_escapes(self) -> None:
        np.save(self.folder / "text.npy", np.array("é\x1b[2J\u202e"))
        for name in "copy", "array_str":
            self.assertEqual(self.output("call", name, "text.npy"), "é\\x1b[2J\\u202e\n")

    def test_a_negative_number_is_an_argument(self) -> None:
        self.assert_saves("sum x.npy -1", X.sum(-1))
        self.assert_saves("multiply -2.5e-1 x.npy", X / -4)
        self.assert_saves("maximum x.npy -inf", X)
        self.assert_saves("clip x.npy -.5 Infinity", X)

    def test_any_parameter_may_be_named(self) -> None:
        self.assert_saves("sum keepdims=true axis=[0] a=x.npy", X.sum(0, keepdims=True))
        self.assert_saves("sum x.npy null dtype=float32", X.sum(dtype=np.float32))

    def test_a_string_in_json_may_be_a_file(self) -> None:
        self.assert_saves('concatenate ["x.npy","square.npy"] 1', np.hstack([X, SQUARE]))

    def test_a_bare_word_is_a_dtype_or_a_mode(self) -> None:
        self.assert_saves("ones 2 int8", np.ones(2, np.int8))
        self.assert_saves("pad x.npy 1 reflect", np.pad(X, 1, "reflect"))
        self.assert_saves('einsum ij,ik->jk ["x.npy","x.npy"]', X.T @ X)

    def test_a_function_of_a_namespace_has_a_dot(self) -> None:
        self.assert_saves("linalg.solve square.npy x.npy", np.linalg.solve(SQUARE, X))

    def test_several_results_are_saved_in_order(self) -> None:
        self.assert_saves("split x.npy 3 1", *np.split(X, 3, 1))
        self.assert_saves("histogram x.npy 2", *np.histogram(X, 2))

    def test_a_bool_or_an_integer_is_saved_as_a_0d_array(self) -> None:
        self.assert_saves("array_equal x.npy x.npy", np.array(True))
        self.assert_saves("size x.npy", np.array(6))

    def test_precision_chooses_the_default_dtypes(self) -> None:
        self.assert_saves("arange 3", np.arange(3, dtype=np.int32))
        self.assert_saves("arange --precision numpy 3 --device cpu", np.arange(3))

    def test_explain_prints_the_plan_with_the_files_as_inputs(self) -> None:
        plan = self.output("call", "matmul", "square.npy", "x2=x.npy", "--explain")
        self.assertIn(f"reads {SQUARE.nbytes + X.nbytes} B, writes {(SQUARE @ X).nbytes} B", plan)
        self.assertIn("matmul of (2, 2) and (2, 3)", plan)
        plan = self.output("call", "--explain", "concatenate", '["x.npy","square.npy"]', "1")
        self.assertIn(f"{np.hstack([X, SQUARE]).nbytes} B is results", plan)

    def test_profile_goes_to_standard_error_and_changes_no_result(self) -> None:
        done = self.weft("call", "sort", "x.npy", "--profile")
        self.assertEqual((done.returncode, done.stdout), (0, f"{np.sort(X)}\n"))
        self.assertRegex(done.stderr, rf"\A1 kernel in .* writing {2 * X.nbytes} B\n")
        self.assertRegex(done.stderr, r"100\.0% +1 +96 B  sort\n")

    def test_profile_includes_work_that_would_wait_for_the_output(self) -> None:
        np.save(self.folder / "large.npy", np.ones(100_000))
        done = self.weft("call", "exp", "large.npy", "--profile", "-o", "out.npz")
        self.assertRegex(done.stderr, r" 1 +1\.6 MB  exp\n")

    def test_lists_nest_64_deep_and_no_further(self) -> None:
        self.assert_saves(f"sum {'[' * 64}7{']' * 64}", np.array(7))
        for depth in (65, 60_000):
            self.assert_refused(["call", "sum", "[" * depth + "]" * depth], "at most 64 deep")
        self.assert_refused(["call", "sum", '{"a":' * 65 + "7" + "}" * 65], "at most 64 deep")

    def test_bad_arguments_give_one_line_and_status_2(self) -> None:
        (self.folder / "text.npy").write_text("1 2 3\n")
        reasons = {
            "": "NAME",
            "concatenat": "did you mean concatenate?",
            "solve": "did you mean linalg.solve?",
            "sum": "sum: needs a value for a",
            "sum x.npy 0 1": "sum: takes at most 2 positional arguments, got 3",
            "sum x.npy keepdim=true": "did you mean keepdims?",
            "sum x.npy 0 axis=1": "two values for axis",
            "sum x.npy 0.5": "sum: axis needs an integer, got a float",
            "sum x.npy 2": "axis 2",
            "sum x.npy dtype=real": "real",
            "sum x": 'got the string "x"',
            "sum [1,": "not valid JSON",
            "sum [1,[2]]": "inhomogeneous",
            "sum absent.npy": "absent.npy",
            "sum text.npy": "text.npy",
            "sum x.npy --fast": "--fast",
            "sum x.npy --precision half": "half",
            "sum x.npy --device ascend": "CPU",
            "sum x.npy -o absent/out.npz": "absent/out.npz",
            "sum x.npy --explain -o out.npz": "excludes",
            "sum x.npy --explain --profile": "excludes",
            "ones 3 --explain": "needs a .npy file",
            "nonzero x.npy --explain": "nonzero",
            "sum x.npy 2 --profile": "axis 2",
            "add x.npy square.npy": "(2, 3)",
            "promote_types int8 int8 -o out.npz": "cannot save the dtype int8",
        }
        for command, reason in reasons.items():
            with self.subTest(command):
                self.assert_refused(["call", *command.split()], reason)

    def test_a_failed_call_leaves_the_output_file_alone(self) -> None:
        (self.folder / "out.npz").write_text("earlier")
        self.assert_refused(["call", "ones", "2", "bfloat16", "-o", "out.npz"], "bfloat16")
        self.assertEqual((self.folder / "out.npz").read_text(), "earlier")
