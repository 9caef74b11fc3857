"""The subcommands of the weft program that work on files."""

import csv
import gzip
import hashlib
import io
import os
import pty
import resource
import signal
import struct
import subprocess
import tempfile
import tty
import unittest
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

WEFT = Path("tools/cli/weft").absolute()

X = np.arange(6.0).reshape(2, 3)
X_SUMMARY = "Array[2, 3] f64 n=6 x∈[0., 5.000] μ=2.500 σ=1.871 CPU"
N = np.array([3, 1, 2], np.int32)
DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]


def npy(array: Any) -> bytes:
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def npz(**arrays: Any) -> bytes:
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def scrambled() -> bytes:
    """The arrays of `npz(n=N, x=X)` in another order, layout and byte order, and compressed."""
    np.savez_compressed(file := io.BytesIO(), x=np.asfortranarray(X), n=N.astype(">i4"))
    return file.getvalue()


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_terminal(screen: int, until: bytes | None = None) -> bytes:
    shown = b""
    try:
        while not (until and until in shown) and (more := os.read(screen, 4096)):
            shown += more
    except OSError:  # Linux reports the other end's closing as an error.
        pass
    return shown


class FilesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("x.npy", npy(X))
        self.write("both.npz", npz(n=N, x=X))

    def write(self, name: str, data: bytes) -> None:
        (self.folder / name).write_bytes(data)

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def weft(self, *words: str, stdin: bytes = b"", **options: Any) -> tuple[int, bytes, str]:
        done = subprocess.run(
            [WEFT, *words], cwd=self.folder, input=stdin, capture_output=True, **options
        )
        return done.returncode, done.stdout, done.stderr.decode()

    def output(self, *words: str, stdin: bytes = b"", status: int = 0) -> bytes:
        code, out, err = self.weft(*words, stdin=stdin)
        self.assertEqual((code, err), (status, ""))
        return out

    def assert_refused(self, command: str, reason: str, **options: Any) -> None:
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        code, out, err = self.weft(*command.split(), **options)
        self.assertEqual((code, out), (2, b""))
        self.assertRegex(err, r"\Aweft: [^\n]+\n\Z")
        self.assertIn(reason, err)
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def on_terminal(self, *words: str, **environment: str) -> tuple[subprocess.Popen[bytes], int]:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        streams: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": terminal, "stderr": terminal}
        process = subprocess.Popen([WEFT, *words], cwd=self.folder, env=environment, **streams)
        os.close(terminal)
        return self.enterContext(process), screen


class InfoTest(FilesTest):
    def test_a_lone_array_has_a_line_without_a_key(self) -> None:
        self.assertTrue(self.output("info", "x.npy").decode().startswith(X_SUMMARY))

    def test_members_and_sequences_have_a_line_for_each_key(self) -> None:
        x, n = (self.output("info", "-", stdin=npy(array)) for array in (X, N))
        self.assertEqual(self.output("info", "-", stdin=scrambled()), b"n: " + n + b"x: " + x)
        both = self.output("info", "-", stdin=npy(X) + npy(N))
        self.assertEqual(both, b"arr_0: " + x + b"arr_1: " + n)

    def test_unreadable_members_are_reported_and_the_rest_shown(self) -> None:
        archive = npz(a=np.array([None]), b=N, x=X)
        self.write("bad.npz", archive.replace(N.tobytes(), N[::-1].tobytes()))
        code, out, err = self.weft("info", "bad.npz")
        self.assertEqual((code, out), (2, b"x: " + self.output("info", "x.npy")))
        self.assertRegex(err, r"\Aweft: .*'bad.npz', key 'a'.*\nweft: .*key 'b'.*CRC.*\n\Z")

    def test_control_and_direction_characters_are_escaped(self) -> None:
        out = self.output("info", "-", stdin=npz(**{'é"\x1b[2J\n\u202e': N}))
        self.assertTrue(out.decode().startswith('é"\\x1b[2J\\n\\u202e: Array[3]'), out)
        self.assert_refused("info \x1b[2J", "'\\x1b[2J': cannot open")

    def test_field_names_are_escaped(self) -> None:
        file = npy(np.zeros(1, [("\x1b[2J\u202e", "f4")]))
        for out in (
            self.output("info", "-", stdin=file),
            self.output("diff", "x.npy", "-", stdin=file, status=1),
        ):
            self.assertIn(rb"[('\x1b[2J\u202e', '<f4')]", out)

    def test_keys_are_only_keys(self) -> None:
        keys = ["../x", "META-INF/manifest.xml", "[Content_Types].xml", "__proto__"]
        lines = self.output("info", "-", stdin=npz(**dict.fromkeys(keys, N))).decode().splitlines()
        self.assertEqual([line.partition(": ")[0] for line in lines], keys)

    def test_what_holds_no_arrays_is_refused(self) -> None:
        self.write("short.npy", npy(X)[:-1])
        self.assert_refused("info short.npy", "'short.npy'")
        self.assert_refused("info -", "standard input: neither", stdin=b"1,2\n")
        self.assert_refused("info .", "directory")


class TerminalTest(FilesTest):
    def test_only_a_terminal_without_no_color_gets_colour(self) -> None:
        self.write("nan.npy", npy([1, np.nan]))
        self.assertIn(b"\x1b[31mNaN!", read_terminal(self.on_terminal("info", "nan.npy")[1]))
        plain = read_terminal(self.on_terminal("info", "nan.npy", NO_COLOR="1")[1])
        self.assertIn(b" NaN! ", plain)
        self.assertIn(b" NaN! ", self.output("info", "nan.npy"))

    def test_a_bar_shows_during_long_work_and_is_erased_before_the_result(self) -> None:
        process, screen = self.on_terminal("hash", "-")
        self.assertIn(b"] 0/1", read_terminal(screen, until=b"] 0/1"))
        process.communicate(npz(x=X))
        self.assertIn(f"\r\x1b[K{sha256(npz(x=X))}  -".encode(), read_terminal(screen))

    def test_csv_on_a_terminal_has_escapes(self) -> None:
        self.write("text.npy", npy(np.array(["\x1b[2J\u202e"])))
        shown = read_terminal(self.on_terminal("convert", "text.npy", "-")[1])
        self.assertIn(rb'"\x1b[2J\u202e"', shown)

    def test_call_saves_to_standard_output(self) -> None:
        self.assertEqual(self.output("call", "negative", "x.npy", "-o", "-"), npz(arr_0=-X))

    def test_a_terminal_gets_no_binary_data(self) -> None:
        process, screen = self.on_terminal("convert", "x.npy", "-", "--to", "npy")
        self.assertIn(b"redirect", read_terminal(screen))
        self.assertEqual(process.wait(), 2)


class HashTest(FilesTest):
    def test_the_digest_is_that_of_numpys_sorted_archive(self) -> None:
        want = sha256(self.read("both.npz"))
        out = self.output("hash", "both.npz", "-", "x.npy", stdin=scrambled()).decode()
        self.assertEqual(out, f"{want}  both.npz\n{want}  -\n{sha256(npz(arr_0=X))}  x.npy\n")

    def test_odd_names_are_written_as_by_sha256sum(self) -> None:
        self.write("a\\b\nc", npz(x=X))
        self.assertEqual(
            self.output("hash", "a\\b\nc").decode(), f"\\{sha256(npz(x=X))}  a\\\\b\\nc\n"
        )

    def test_a_bad_file_does_not_stop_the_others(self) -> None:
        code, out, err = self.weft("hash", "absent.npz", "x.npy")
        self.assertEqual((code, out), (2, self.output("hash", "x.npy")))
        self.assertIn("absent.npz", err)

    def test_git_diff_shows_changes_of_content_only(self) -> None:
        environment = {"PATH": f"{WEFT.parent}:{os.defpath}", "HOME": str(self.folder)}

        def git(*words: str) -> str:
            command = ["git", *words]
            return subprocess.check_output(command, cwd=self.folder, env=environment).decode()

        git("init", "--quiet")
        self.write(".gitattributes", b"*.np[yz] diff=weft\n")
        git("config", "diff.weft.textconv", """sh -c 'weft info "$0" && weft hash - < "$0"'""")
        git("add", "both.npz")
        self.write("both.npz", scrambled())
        self.assertNotIn("@@", git("diff"))
        self.write("both.npz", npz(n=N, x=X * 2))
        self.assertRegex(git("diff"), r"\n n: .*\n-x: .*μ=2\.500.*\n-.*\n\+x: .*μ=5\.000")
        self.write("both.npz", tiny_change := npz(n=N, x=X * (1 + 1e-12)))
        self.assertIn(f"\n+{sha256(tiny_change)}", git("diff"))


class DiffTest(FilesTest):
    def differences(self, a: Any, b: Any, *flags: str) -> str:
        self.write("a.npy", npy(a))
        code, out, err = self.weft("diff", "a.npy", "-", *flags, stdin=npy(b))
        self.assertEqual((code, err), (1 if out else 0, ""))
        return out.decode()

    def test_equal_contents_print_nothing(self) -> None:
        self.assertEqual(self.output("diff", "both.npz", "-", stdin=scrambled()), b"")
        self.assertEqual(self.differences([np.nan, np.inf, 0.0], [np.nan, np.inf, -0.0]), "")
        self.assertEqual(self.differences(np.zeros((0, 2)), np.zeros((0, 2))), "")

    def test_the_largest_difference_is_located(self) -> None:
        top = 2**63 - 1
        cases: list[tuple[Any, Any, str]] = [
            (
                X,
                X + [[0.25, 0, 0], [0, 0.5, 0]],
                "2 of 6 values differ, by up to 0.5 at (1, 1): 4.0",
            ),
            ([0, top], [0, top - 1], f"by up to 1 at (1,): {top} and {top - 1}"),
            (np.int8([-128]), np.int8([127]), "by up to 255 at (0,): -128 and 127"),
            ([True, True], [True, False], "by up to 1 at (1,): True and False"),
            ([1.0, 2.0], [9.0, np.nan], "2 of 2 values differ, by up to nan at (1,)"),
            (1.5, 2.0, "1 of 1 values differ, by up to 0.5 at (): 1.5 and 2.0"),
        ]
        for a, b, want in cases:
            with self.subTest(want):
                self.assertIn(want, self.differences(a, b))

    def test_tolerances_count_as_in_isclose(self) -> None:
        rng = np.random.default_rng(0)
        a = np.append(rng.normal(size=500), [np.inf, np.inf, 1, np.nan])
        b = np.append(a[:500] + rng.normal(size=500) / 10, [np.inf, -np.inf, np.inf, np.nan])
        for rtol, atol in [(0.1, 0), (0, 0.1), (0.3, 0.05)]:
            count = np.sum(~np.isclose(a, b, rtol, atol, equal_nan=True))
            out = self.differences(a, b, f"--rtol={rtol}", f"--atol={atol}")
            self.assertTrue(out.startswith(f"{count} of 504 "), out)
        self.assertEqual(self.differences(X, X + 0.5, "--atol", "0.5"), "")

    def test_keys_dtypes_and_shapes_count(self) -> None:
        out = self.output("diff", "both.npz", "-", stdin=npz(x=np.float32(X.T), y=N), status=1)
        want = ["n: only in both.npz", "x: dtypes differ: float64 and float32"]
        want += ["x: shapes differ: (2, 3) and (3, 2)", "y: only in -"]
        self.assertEqual(out.decode().splitlines(), want)

    def test_errors_are_told_from_differences(self) -> None:
        self.assert_refused("diff x.npy absent.npy", "absent.npy")
        self.assert_refused("diff - -", "only one")
        self.assert_refused("diff x.npy x.npy --rtol -1", "at least 0")


class ConvertTest(FilesTest):
    def test_binary_formats_get_numpys_bytes(self) -> None:
        self.write("in.npz", scrambled())
        for command, want in [
            ("in.npz out.npy --key x", npy(X)),
            ("in.npz out.npz --key x", npz(x=X)),
            ("x.npy out.NPZ", npz(arr_0=X)),
            ("in.npz in.npz", npz(n=N, x=X)),
        ]:
            self.assertEqual(self.output("convert", *command.split()), b"")
            self.assertEqual(self.read(command.split()[1]), want, command)

    def test_pipes_carry_more_than_a_buffer(self) -> None:
        big = np.arange(100_000)
        for name in ["-", "/dev/stdin"]:
            out = self.output("convert", name, "-", "--to", "npy", stdin=npz(big=big))
            self.assertEqual(out, npy(big))

    def test_a_device_is_written_directly(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        tty.setraw(terminal)
        device = Path(os.ttyname(terminal))
        self.output("convert", "x.npy", str(device), "--to", "npy")
        self.assertEqual(read_terminal(screen, until=X.tobytes()), npy(X))
        self.assertTrue(device.is_char_device())

    def test_a_closed_pipe_raises_sigpipe_unless_the_caller_ignores_that(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        command = [str(WEFT), "convert", "x.npy", "-", "--to", "npy"]
        streams: dict[str, Any] = {"cwd": self.folder, "stdout": writer, "stderr": subprocess.PIPE}
        self.assertEqual(subprocess.run(command, **streams).returncode, -signal.SIGPIPE)
        done = subprocess.run(command, restore_signals=False, **streams)  # Python ignores it.
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write", done.stderr)

    def test_max_bytes_is_physical_memory_by_default(self) -> None:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
        self.write("sparse.csv", b"1,2\n")
        os.truncate(self.folder / "sparse.csv", memory + 1)
        code, _, err = self.weft("convert", "sparse.csv", "-")
        self.assertEqual(code, 2)
        self.assertIn(f"{memory + 1} bytes, and max_bytes is {memory}", err)

    def test_every_dtype_survives_csv(self) -> None:
        rng = np.random.default_rng(1)
        for dtype in map(np.dtype, DTYPES):
            with self.subTest(dtype.name):
                bits = rng.integers(2 if dtype.kind == "b" else 256, size=(9, 24), dtype=np.uint8)
                array = np.nan_to_num(bits.view(dtype))
                text = self.output("convert", "-", "-", stdin=npy(array))
                wide = np.float64 if dtype.kind == "f" else dtype
                read = np.loadtxt(io.BytesIO(text), wide, delimiter=",")
                np.testing.assert_array_equal(read, array)
                flags = ["--to=npy", "--delimiter=,", "--dtype", dtype.name]
                self.assertEqual(self.output("convert", "-", "-", *flags, stdin=text), npy(array))

    def test_vectors_become_columns_under_keys_that_are_not_formulas(self) -> None:
        text = self.output("convert", "-", "-", stdin=npz(**{"=1+1": -N, 'a,"b"': N / 2})).decode()
        want = [["'=1+1", 'a,"b"'], ["-3", "1.5"], ["-1", "0.5"], ["-2", "1.0"]]
        self.assertEqual(list(csv.reader(io.StringIO(text))), want)

    def test_each_column_keeps_its_own_dtype(self) -> None:
        file = npz(a=[0.5], b=[2**53 + 1], c=[2**64 - 1], d=[-1], e=[True])
        want = b'"a","b","c","d","e"\n0.5,9007199254740993,18446744073709551615,-1,1\n'
        self.assertEqual(self.output("convert", "-", "-", stdin=file), want)

    def test_guesses_are_reported(self) -> None:
        self.write("in.csv.gz", gzip.compress(b"\xef\xbb\xbfa;b\r\n1,5;2\r\n"))
        code, out, err = self.weft("convert", "in.csv.gz", "-")
        self.assertEqual((code, out), (0, b"1.5,2.0\n"))
        options = [line.rpartition(" ")[2] for line in err.splitlines()]
        self.assertCountEqual(options, ["(delimiter)", "(skiprows)", "(decimal)"])

    def test_a_space_in_a_cell_moves_no_column(self) -> None:
        table = b"Rome\t3\t4\nNew York\t1\t2\n"
        code, out, err = self.weft("convert", "-", "-", "--usecols", "2", stdin=table)
        self.assertEqual((code, out), (0, b"4.0\n2.0\n"))
        self.assertIn("tabs (delimiter)", err)

    def test_each_option_of_loadtxt_is_a_flag(self) -> None:
        cases: list[tuple[str, bytes, Any]] = [
            ("", b"1 2\n", [[1.0, 2]]),
            ("--ndmin 1", b"1 2\n", [1.0, 2]),
            ("--ndmin 0", b"1\n", 1.0),
            ("--unpack", b"1 2\n", [[1.0], [2]]),
            ("--dtype int8", b"1 2\n", np.int8([[1, 2]])),
            ("--comments % --comments //", b"%0\n1 //2\n", [[1.0]]),
            ("--delimiter |", b"1|2\n", [[1.0, 2]]),
            ("--skiprows 1 --max-rows 1", b"1\n2\n3\n", [[2.0]]),
            ("--usecols -1,0", b"1 x 3\n", [[3.0, 1]]),
            ("--quotechar '", b"'1' 2\n", [[1.0, 2]]),
            ("--decimal ,", b"1,5\n", [[1.5]]),
            ("--filling-values nan", b"1 2\nNA NA\n", [[1, 2], [np.nan, np.nan]]),
            ("--filling_values -1,7 --dtype int64", b"1 2\nNA NA\n", [[1, 2], [-1, 7]]),
            (f"--filling-values {2**63 - 1} --dtype int64", b"1 ?\n", [[1, 2**63 - 1]]),
        ]
        for flags, text, want in cases:
            with self.subTest(flags):
                out = self.output("convert", *flags.split(), "-", "-", "--to=npy", stdin=text)
                np.testing.assert_array_equal(np.load(io.BytesIO(out)), want, strict=True)

    def test_an_empty_flag_turns_its_feature_off(self) -> None:
        for flag, text in [
            ("--delimiter", b"1,2"),
            ("--comments", b"1 #2"),
            ("--quotechar", b'"1"'),
        ]:
            self.assertEqual(self.weft("convert", "-", "-", stdin=text)[0], 0, flag)
            self.assertEqual(self.weft("convert", flag, "", "-", "-", stdin=text)[0], 2, flag)

    def test_a_refusal_names_the_cause_and_changes_no_file(self) -> None:
        self.write("gap.csv", b"1,2\n3,\n")
        self.write("header.csv", b"# nothing\n")
        self.write("cube.npy", npy(np.zeros((2, 2, 2))))
        self.write("pickle.npz", npz(a=X, z=np.array([None])))
        with zipfile.ZipFile(self.folder / "book.xlsx", "w") as book:
            book.writestr("[Content_Types].xml", "<Types/>")
        for command, reason in [
            ("gap.csv gap.csv", "line 2, column 2"),
            ("gap.csv x.npy --max-bytes 3", "max_bytes"),
            ("gap.csv x.npy --filling-values nan --dtype int8", "out of bounds for int8"),
            ("gap.csv x.npy --ndmin 3", "ndmin"),
            ("header.csv x.npy", "no data"),
            ("book.xlsx x.npy", "workbook"),
            ("cube.npy gap.csv", "(2, 2, 2)"),
            ("pickle.npz pickle.npz", "key 'z'"),
            ("both.npz x.npy", "--key"),
            ("both.npz x.npy --key y", "no key 'y'"),
            ("both.npz gap.csv", "vectors of one length"),
            ("x.npy both.npz --dtype int8", "--dtype is for text"),
            ("x.npy x.txt", "--to"),
        ]:
            with self.subTest(command):
                self.assert_refused(f"convert {command}", reason)

    def test_a_write_that_fails_midway_leaves_the_file_whole(self) -> None:
        def limit_file_size() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.assert_refused("convert both.npz both.npz", "too large", preexec_fn=limit_file_size)


class PictureTest(FilesTest):
    def test_rgb_and_chans_write_png(self) -> None:
        self.write("in.npz", npz(image=np.zeros((3, 4, 5)), other=N))
        self.output("rgb", "in.npz", "--key", "image", "-o", "rgb.png")
        chans = self.output("chans", "-", "-o", "-", stdin=npy(X))
        border = 2 * (3 + 1)
        for png, size in [(self.read("rgb.png"), (5, 4)), (chans, (3 + border, 2 + border))]:
            self.assertEqual((png[:4], struct.unpack(">II", png[16:24])), (b"\x89PNG", size))

    def test_plt_writes_svg_under_the_summary(self) -> None:
        self.output("plt", "x.npy", "-o", "x.svg")
        self.assertRegex(self.read("x.svg").decode(), r"(?s)<svg.*μ=2\.500")

    def test_what_cannot_be_drawn_is_refused(self) -> None:
        self.assert_refused("rgb both.npz -o out.png", "--key")
        self.assert_refused("rgb x.npy -o out.png", "(2, 3)")
        self.assert_refused("chans x.npy -o out.jpg", ".png")


class OpaqueTest(FilesTest):
    FIELDS = [("day", "M8[D]"), ("note", "U4"), ("at", [("xy", ">f4", (2,))]), ("ok", "?")]
    RECORDS = np.array(
        [("2024-02-29", "=1+1", ([0.5, -2],), True), ("NaT", 'a,"b', ([3, 4],), False)], FIELDS
    )

    def test_info_shows_values_but_no_statistics(self) -> None:
        arrays = {
            "bytes": np.array(b"a\xff"),
            "complex": np.array([1 + 2j, -0.5j], "c8"),
            "days": np.arange(12).astype("M8[D]").reshape(3, 4),
            "long": np.array("é" * 300),
            "none": np.zeros(0, "m8[s]"),
            "record": np.array([(1, 0.5)], "i1,f4"),
            "text": np.array(["é", "\x1b[2J\u202e"]),
        }
        want = [
            r"bytes: Array S2 CPU b'a\xff'",
            "complex: Array[2] c64 CPU [1.000+2.000j, 0.-0.500j]",
            "days: Array[3, 4] datetime64[D] n=12 CPU",
            f"long: Array U300 CPU '{'é' * 199}...",
            "none: Array[0] timedelta64[s] CPU",
            "record: Array[1] [('f0', '|i1'), ('f1', '<f4')] CPU [(1, 0.5)]",
            r"text: Array[2] U5 CPU ['é', '\x1b[2J\u202e']",
        ]
        self.assertEqual(self.output("info", "-", stdin=npz(**arrays)).decode().splitlines(), want)

    def test_hash_is_that_of_the_little_endian_file(self) -> None:
        want = sha256(npz(r=self.RECORDS.astype(self.RECORDS.dtype.newbyteorder("<"))))
        self.assertEqual(self.output("hash", "-", stdin=npz(r=self.RECORDS)).decode()[:64], want)

    def test_diff_names_the_part_that_differs(self) -> None:
        changed = self.RECORDS.copy()
        changed["at"]["xy"][1, 0] = 4
        cases: list[tuple[Any, Any, str]] = [
            (self.RECORDS, self.RECORDS, ""),
            (self.RECORDS, changed, "field at: field xy: 1 of 4 values differ, by up to 1 at (1,"),
            ([1 + 2j], [1 + 2.001j], ""),
            ([1 + 2j], [1 + 3j], "1 of 1 values differ, by up to 1 at (0,)"),
            (["a", "b"], ["a", "b\n"], "1 of 2 values differ, first at (1,): 'b' and 'b\\n'"),
            (np.array([0], "M8[D]"), np.array([1], "M8[D]"), "1970-01-01 and 1970-01-02"),
            (["a"], [1.0], "dtypes differ: <U1 and float64"),
        ]
        for a, b, want in cases:
            self.write("a.npy", npy(a))
            status, text, errors = self.weft("diff", "a.npy", "-", "--atol=0.01", stdin=npy(b))
            self.assertEqual((status, errors), (1 if want else 0, ""), want)
            self.assertIn(want, text.decode())

    def test_diff_measures_a_complex_number_by_its_magnitude(self) -> None:
        self.write("a.npy", npy([1000 + 1e-9j]))
        self.write("b.npy", npy([1000 + 2e-9j]))
        self.assertEqual(self.weft("diff", "a.npy", "b.npy", "--rtol=1e-6")[0], 0)
        self.assertEqual(self.weft("diff", "a.npy", "b.npy", "--rtol=1e-13")[0], 1)

    def test_text_cells_are_quoted_and_are_not_formulas(self) -> None:
        cases = [
            (npy(np.array([["-1", "é"], ["@a", ""]])), ['"\'-1","é"', '"\'@a",""']),
            (npy(np.array([1 - 2j])), ["(1-2j)"]),
            (npy(np.array([-5, 5], "m8[D]")), ['"\'-5 days"', "5 days"]),
            (npz(n=-N[:1], s=np.array([b"+x"])), ['"n","s"', '-3,"\'+x"']),
            (
                npy(self.RECORDS),
                [
                    '"day","note","at.xy[0]","at.xy[1]","ok"',
                    '2024-02-29,"\'=1+1",0.5,-2.0,1',
                    'NaT,"a,""b",3.0,4.0,0',
                ],
            ),
        ]
        for file, want in cases:
            text = self.output("convert", "-", "-", stdin=file).decode()
            self.assertEqual(text.splitlines(), want)

    def test_padding_gets_no_column_however_much_there_is(self) -> None:
        padding = np.dtype({"names": [], "formats": [], "itemsize": 1})
        file = npy(np.zeros(0, [("gap", padding, (2**31 - 2,)), ("x", "i1")]))
        self.assertEqual(self.weft("convert", "-", "-", stdin=file, timeout=20), (0, b'"x"\n', ""))

    def test_what_needs_numbers_says_how_to_get_them(self) -> None:
        self.write("z.npy", npy(np.ones((3, 2, 2), complex)))
        self.write("t.csv", b"1,2\n")
        for command in "rgb", "chans", "plt":
            self.assert_refused(f"{command} z.npy -o out.png", "real, imag or abs")
        self.assert_refused("convert t.csv out.npy --dtype c16", "complex128")
        self.assert_refused("convert t.csv out.npy --dtype U0 --filling-values 0", "<U0")
