"""The cases of any Bazel project that fetches weft from a git URL."""

import json
import re
import shutil
from pathlib import Path

from tests.consumer.checkout import CHECKOUT, commit_checkout
from tests.consumer.support import WARNINGS, run, sample

GCC_RUNTIME = {"_openmp_mutex", "libgcc", "libgomp", "libstdcxx"}


def prefix_of(group):
    pins = CHECKOUT / f"third_party/packages/{group}.txt"
    return Path(run(CHECKOUT / "tools/build/install.sh", pins).strip())


class BazelProject:
    """A subclass names its `file` and gives its `offline` options."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        commit = commit_checkout(cls.folder / "weft")
        text = sample(f"# {cls.file}").replace("WEFT_COMMIT", commit)
        (cls.project / cls.file).write_text(text.replace("WEFT_URL", f"file://{cls.folder}/weft"))
        lines = [sample("# .bazelrc"), *(f"common '{option}'" for option in cls.offline())]
        lines += [f"build --copt={warning}" for warning in WARNINGS]
        # This reaches weft's own sources too, which -Werror does not.
        lines += ["build --per_file_copt=.*@-Werror --keep_going"]
        lines += ["build --compilation_mode=dbg --incompatible_strict_action_env"]
        # The sandbox hides /tmp, where the cache may lie.
        lines += [f"build --sandbox_add_mount_pair='{prefix_of('core').parent}'"]
        (cls.project / ".bazelrc").write_text("\n".join(lines))
        cls.addClassCleanup(cls.bazel, "clean", "--expunge")

    @classmethod
    def bazel(cls, *arguments):
        startup = [f"--output_base={cls.folder}/output", "--nohome_rc"]
        return run(CHECKOUT / "tools/bazel", *startup, *arguments, cwd=cls.project)

    def commands(self, query):
        actions = json.loads(self.bazel("aquery", "--output=jsonproto", query))["actions"]
        return [action["arguments"] for action in actions]

    # Cases run in the order of their names, and nothing may be fetched before this one.
    def test_a_target_fetches_only_what_it_needs(self):
        self.bazel("build", "--nobuild", "//:math")
        fetched = re.findall(r"weft_\w+", str(list(self.folder.glob("output/external/*/"))))
        self.assertEqual(sorted(fetched), ["weft_fmt", "weft_highway", "weft_highway_sort"])
        prefixes = {
            path.resolve().parents[1]
            for path in self.folder.glob("output/external/*weft_*/include/*")
        }
        installed = {
            path.name.rsplit("-", 2)[0]
            for prefix in prefixes
            for path in prefix.glob("conda-meta/*.json")
        }
        self.assertEqual(installed - GCC_RUNTIME, {"fmt", "libhwy"})

    def test_builds_the_programs(self):
        self.bazel("build", "//...")
        self.check_programs(self.project / "bazel-bin")

    def test_kernels_are_optimised_in_a_debug_build(self):
        def level(command):
            return [word for word in command if word.startswith("-O")][-1:]

        kernels = "@weft//array/cpu/... + @weft//ops/linalg/kernels"
        levels = [level(command) for command in self.commands(f"mnemonic(CppCompile, {kernels})")]
        self.assertGreater(len(levels), 20)
        self.assertEqual([level for level in levels if level not in (["-O2"], ["-O3"])], [])
        (own,) = self.commands("mnemonic(CppCompile, //:math)")
        self.assertEqual(level(own), [])

    def test_libraries_come_from_the_prefix_and_nothing_is_installed(self):
        own = self.folder / "prefix"
        own.symlink_to(prefix_of("core"))
        options = [f"--repo_env=WEFT_PREFIX={own}", f"--repo_env=WEFT_CACHE={self.folder}/cache"]
        self.bazel("build", *options, "//:math")
        self.assertFalse((self.folder / "cache").exists())
        self.check_math(self.project / "bazel-bin/math")
        link = self.bazel("aquery", "--include_param_files", *options, "mnemonic(CppLink, //:math)")
        self.assertEqual(set(re.findall(r"-L(/[^\s']*)", link)), {f"{own}/lib"})

    def test_own_library_takes_the_place_of_the_pinned_one(self):
        shutil.copytree(prefix_of("core") / "include/fmt", self.project / "fmt/include/fmt")
        (self.project / "fmt/BUILD").write_text(
            'cc_library(name = "fmt", hdrs = glob(["include/**"]), includes = ["include"],'
            ' defines = ["FMT_HEADER_ONLY"], visibility = ["//visibility:public"])'
        )
        flag = "--@weft//third_party:fmt=//fmt"
        needed = self.bazel("cquery", flag, "deps(//:math)")
        self.assertIn("//fmt:fmt", needed)
        self.assertNotIn("weft_fmt", needed)
        self.bazel("build", flag, "@weft//io:formatters", "@weft//system:files")
