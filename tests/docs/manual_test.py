"""The manual's links, and the samples that are neither C++ nor JavaScript."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

CHECKOUT = Path("MODULE.bazel").resolve().parent
PAGES = {
    str(path.relative_to(CHECKOUT)): path.read_text()
    for pattern in ["*.md", "docs/**/*.md", "wasm/*.md"]
    for path in CHECKOUT.glob(pattern)
}

# The pages whose samples some test takes, by language. The reference has only declarations.
TESTED = {
    "cmake": "installing",
    "console": "cli",
    "cpp": "README architecture complex display distributed files gpu graphs loops numpy tables "
    "testing training vulkan",
    "js": "README javascript",
    "python": "numpy testing",
    "sh": "cli installing",
    "starlark": "installing",
}


def blocks(text):
    """The language and the code of each."""
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class PagesTest(unittest.TestCase):
    def test_every_link_leads_somewhere(self):
        broken = []
        for page, text in PAGES.items():
            prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text)
            for file, anchor in re.findall(r"]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                target = (CHECKOUT / page).parent / file if file else CHECKOUT / page
                if not target.exists() or (anchor and anchor not in anchors(target.read_text())):
                    broken.append(f"{page}: {file}#{anchor}")
        self.assertEqual(broken, [])

    def test_the_index_has_every_page(self):
        linked = set(re.findall(r"]\((\w+\.md)", PAGES["docs/README.md"]))
        self.assertEqual(linked | {"README.md"}, {path.name for path in CHECKOUT.glob("docs/*.md")})

    def test_every_page_with_samples_has_a_test(self):
        untested = [
            (page, language)
            for page, text in PAGES.items()
            for language, _ in blocks(text)
            if language not in ("", "text") and "/reference/" not in page
            if Path(page).stem not in TESTED.get(language, "").split()
        ]
        self.assertEqual(untested, [])

    def test_the_testing_guide_quotes_real_code(self):
        sources = {
            "cpp": "ops/registry/rows/math/reduce.cc",
            "python": "tests/conformance/math/reduce_test.py",
        }
        for language, code in blocks(PAGES["docs/testing.md"]):
            quoted, real = (
                re.sub(r"#.*|\s", "", text)
                for text in (code, (CHECKOUT / sources[language]).read_text())
            )
            self.assertTrue(quoted in real, code)


class LeftOutTest(unittest.TestCase):
    def test_the_table_has_exactly_the_functions_that_the_reference_lacks(self):
        def names(lines):
            return {
                name.removesuffix("_") for line in lines for name in re.findall(r"`(\w+)`", line)
            }

        members = {name: getattr(np, name) for name in np.__all__}
        functions = {
            name.removesuffix("_")
            for name, f in members.items()
            if callable(f) and not isinstance(f, type)
        }
        top_level = ("array", "generation", "io", "logic", "manipulation", "math")
        reference = "".join(PAGES[f"docs/reference/{page}.md"] for page in top_level)
        reference += (
            PAGES["docs/reference/linalg.md"]
            .partition("## ops/linalg/polynomial.h")[2]
            .partition("\n## ")[0]
        )
        table = PAGES["docs/numpy.md"].partition("## What is left out")[2].partition("\n## ")[0]
        self.assertEqual(
            names(re.findall(r"^\|[^|]*", table, re.MULTILINE)),
            functions - names(re.findall(r"^### .*", reference, re.MULTILINE)),
        )


class CommandLinePageTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        w = np.arange(6.0).reshape(2, 3)
        for name, array in {"x": w, "a": np.eye(2), "b": np.ones((2, 2)), "weights": w}.items():
            np.save(self.folder / name, array)
        np.savez(self.folder / "model", w=w)
        np.savez(self.folder / "batch", images=np.ones((2, 3, 4, 4)))
        np.savez(self.folder / "old", w=w, b=np.ones(3))
        np.savez(
            self.folder / "new", w=w + np.array([[0.25, 0, 0], [0, 0.5, 0]]), b=np.ones(4), step=1
        )
        (self.folder / "readings.csv").write_text("1,2,\n4,5,6\n")
        self.shell("git init")

    def shell(self, script, status=0):
        path = f"{Path('tools/cli').absolute()}:{os.environ['PATH']}"
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        done = subprocess.run(
            command, cwd=self.folder, env={"PATH": path}, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, script + done.stderr)
        return done.stdout

    def test_the_commands_run(self):
        for language, code in blocks(PAGES["docs/cli.md"]):
            if language == "console":
                command, _, printed = code.removeprefix("$ ").partition("\n")
                self.assertEqual(self.shell(command, status=1), printed)
            else:
                self.shell(code)
        changes = self.shell("git add model.npz; cp new.npz model.npz; git diff")
        self.assertRegex(changes, r"\n\+step.* Array")
