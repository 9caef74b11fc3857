"""weft.tar.gz, unpacked outside the checkout and used by GCC 12."""

import os
import re
import shutil
import tarfile
from pathlib import Path

from tests.consumer.support import PROGRAMS, RUNFILES, TOOLS, WARNINGS, ProjectTest, run, sample

GLIBC = {"libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0"}
CACHE = TOOLS.parents[2]
GTEST = Path("../weft_consumer_gtest/libgtest.so").resolve().parents[1]


class DistTest(ProjectTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        with tarfile.open("weft.tar.gz") as tar:
            tar.extractall(cls.folder, filter="data")
        cls.root = cls.folder / "weft"
        cls.environment = {"PATH": f"{TOOLS}:{os.environ['PATH']}", "WEFT": str(cls.root)}

    def shell(self, script):
        return run("bash", "-ec", script, cwd=self.project, env=self.environment)

    def loaded_from_outside(self, program):
        loaded = re.findall(r"=> (.*) \(", run(program, env={"LD_TRACE_LOADED_OBJECTS": "1"}))
        self.assertIn("libweft.so", [Path(path).name for path in loaded])
        return {Path(path).name for path in loaded if not path.startswith(str(self.root))}

    def test_cmake_builds_the_programs(self):
        lists = sample("# CMakeLists.txt")
        head, program = re.fullmatch(r"(?s)(.*)(add_executable.*)", lists).groups()
        lists = head + "".join(program.replace("main", name) for name in PROGRAMS)
        (self.project / "CMakeLists.txt").write_text(lists)
        self.shell(f"export CXX=g++ CXXFLAGS='{' '.join(WARNINGS)}'\n" + sample("# With CMake"))
        self.check_programs(self.project / "build")

    def test_cmake_refuses_a_version_that_is_yet_to_come(self):
        script = self.folder / "later/CMakeLists.txt"
        script.parent.mkdir()
        script.write_text(
            "cmake_minimum_required(VERSION 3.16)\nproject(later NONE)\n"
            'find_package(weft 1000 QUIET)\nmessage(STATUS "found: ${weft_FOUND}")\n'
            'find_package(weft 0.1 QUIET)\nmessage(STATUS "found: ${weft_FOUND}")\n'
        )
        printed = self.shell('cmake -S ../later -B ../later/build -DCMAKE_PREFIX_PATH="$WEFT"')
        self.assertEqual(re.findall("found: (.*)", printed), ["0", "1"])

    def test_pkg_config_builds_a_program(self):
        shutil.copy(self.project / "math.cc", self.project / "main.cc")
        self.shell(sample("# With pkg-config"))
        self.check_math(self.project / "main")
        # This GCC puts its own run-time libraries first.
        own = {"libgcc_s.so.1", "libstdc++.so.6"}
        self.assertLessEqual(self.loaded_from_outside(self.project / "main"), GLIBC | own)

    def test_gcc_reads_every_form_of_call_as_clang_does(self):
        sources = [RUNFILES / "tests/ops/api_test.cc", RUNFILES / "tests/support/matchers.cc"]
        (self.folder / "more/weft").mkdir(parents=True)
        (self.folder / "more/weft/tests").symlink_to(RUNFILES / "tests")
        flags = ["-std=c++20", *WARNINGS, f"-I{self.root}/include", f"-I{self.folder}/more"]
        for prefix in (self.root, GTEST):
            flags += [f"-isystem{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        libraries = ["-lweft", "-lgmock_main", "-lgmock", "-lgtest"]
        run(TOOLS / "g++", *flags, *sources, *libraries, "-o", self.folder / "api_test")
        self.assertRegex(run(self.folder / "api_test", env={}), r"PASSED +] [1-9]")

    def test_the_command_needs_only_the_archive_and_the_c_library(self):
        weft = self.root / "bin/weft"
        self.assertEqual(run(weft, "call", "cumsum", "[1, 2, 3]", env={}), "[1 3 6]\n")
        self.assertLessEqual(self.loaded_from_outside(weft), GLIBC)

    def test_lapack_is_loaded_from_the_archive(self):
        printed = run(self.root / "bin/weft", "call", "linalg.eigvalsh", "[[2, 1], [1, 2]]", env={})
        self.assertEqual(printed, "[1. 3.]\n")

    def test_no_file_names_a_folder_of_the_build(self):
        files = [path for path in self.root.rglob("*") if path.is_file()]
        self.assertEqual([path for path in files if bytes(CACHE) in path.read_bytes()], [])

    def test_linking_and_packing_again_gives_the_same_bytes(self):
        self.assertTrue(
            Path("weft.tar.gz").read_bytes() == Path("tests/consumer/again.tar.gz").read_bytes()
        )

    def test_every_bundled_library_has_a_notice(self):
        packages = {"crypto": "openssl", "gcc_s": "libgcc", "stdc++": "libstdcxx", "z": "libzlib"}
        packages |= {"fmt": "fmt", "hwy_contrib": "libhwy", "png16": "libpng"}
        packages |= {"gfortran": "libgfortran5", "quadmath": "libgcc"}
        names = [path.name[3:].partition(".")[0] for path in self.root.glob("lib/*.so.*")]
        needed = {packages.get(name, f"lib{name}") for name in names} | {"libopenblas"}
        noticed = re.findall(r"^(\S+) \S+\nLicence: ", (self.root / "NOTICES").read_text(), re.M)
        self.assertLessEqual(needed, set(noticed))
