"""A project that fetches weft by Bzlmod, and builds it with Clang."""

import shutil

from tests.consumer.bazel_project import BazelProject, prefix_of
from tests.consumer.support import ProjectTest

# Bazel itself depends on these modules, and there may be no registry to get them from.
UNUSED_MODULES = ["apple_support", "buildozer", "protobuf", "rules_java", "rules_license"]
UNUSED_MODULES += ["rules_proto", "rules_python", "zlib"]
CC_RULES = ["cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"]
PLATFORMS = """\
module(name = "platforms")
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
"""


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
