"""A project that fetches weft by WORKSPACE, and builds it with GCC 12."""

import re

from tests.consumer.bazel_project import BazelProject
from tests.consumer.checkout import CHECKOUT
from tests.consumer.support import TOOLS, ProjectTest
from tests.surface import record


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
