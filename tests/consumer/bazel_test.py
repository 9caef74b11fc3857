"""Bazel projects that fetch weft from git: by WORKSPACE with GCC 12, and by Bzlmod with Clang."""

import json
import re
import shutil
from pathlib import Path

from tests.consumer.checkout import CHECKOUT, commit_checkout
from tests.consumer.support import TOOLS, WARNINGS, ProjectTest, run, sample
from tests.surface import record

GCC_RUNTIME = {"_openmp_mutex", "libgcc", "libgomp", "libstdcxx"}

# Bazel itself depends on these modules, and there may be no registry to get them from.
UNUSED_MODULES = ["apple_support", "buildozer", "protobuf", "rules_java", "rules_license"]
UNUSED_MODULES += ["rules_proto", "rules_python", "zlib"]
CC_RULES = ["cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"]
PLATFORMS = """\
module(name = "platforms")
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
"""


def prefix_of(group):
    pins = CHECKOUT / f"third_party/packages/{group}.txt"
    return Path(run(CHECKOUT / "tools/build/install.sh", pins).strip())


class BazelProject:
    """The cases of both. A subclass names its `file` and gives its `offline` options."""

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


class WorkspaceTest(BazelProject, ProjectTest):
    file = "WORKSPACE"

    @classmethod
    def offline(cls):
        yield "--noenable_bzlmod"
        yield f"--override_repository=rules_java_builtin={CHECKOUT}/tools/build/no_java"
        yield f"--repo_env=CC={TOOLS}/gcc"
        yield f"--repo_env=AR={TOOLS}/x86_64-conda-linux-gnu-ar"

    def test_gcc_builds_the_other_libraries(self):
        self.bazel("build", "@weft", "@weft//graph/distributed")

    def test_the_public_targets_are_the_recorded_ones(self):
        visible = self.bazel(
            "query", 'kind(rule, attr(visibility, "visibility:public", @weft//...))'
        )
        record.compare(self, "target", [label.removeprefix("@weft") for label in visible.split()])

    def test_the_targets_in_the_manual_exist(self):
        pages = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")]
        text = "".join(page.read_text() for page in pages)
        labels = set(re.findall(r"(?:[ `]|@weft)(//[\w/]*(?::[\w/]+)?(?<!/))[ `\n]", text))
        self.assertGreater(len(labels), 30)
        self.bazel("query", " + ".join(f"@weft{label}" for label in sorted(labels)))


class BzlmodTest(BazelProject, ProjectTest):
    file = "MODULE.bazel"

    @classmethod
    def offline(cls):
        modules = cls.folder / "modules"
        (embedded,) = prefix_of("bazel").glob("share/bazel/install/*/platforms")
        shutil.copytree(embedded, modules / "platforms")
        (modules / "platforms/MODULE.bazel").write_text(PLATFORMS)
        for name in ["rules_cc", *UNUSED_MODULES]:
            (modules / name).mkdir()
            (modules / name / "MODULE.bazel").write_text(f'module(name = "{name}")')
        (modules / "rules_cc/cc").mkdir()
        (modules / "rules_cc/cc/BUILD").touch()
        (modules / "rules_cc/cc/defs.bzl").write_text(
            "".join(f"{rule} = native.{rule}\n" for rule in CC_RULES)
        )
        (cls.project / "WORKSPACE.bzlmod").touch()
        yield f"--registry=file://{cls.folder}/no_registry"
        yield from (f"--override_module={path.name}={path}" for path in modules.iterdir())
