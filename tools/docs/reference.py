"""Writes docs/reference from the public headers.

Usage: tools/bazel run //tools/docs:reference
"""

import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from tools.docs.declarations import Entry, Header, parse

FOLDER = Path("docs/reference")

# A page covers its headers and those that they export, except any that an earlier page has.
ROOTS = {
    "array": [
        "array/array.h",
        "array/operators.h",
        "array/base/settings.h",
        "array/dlpack.h",
    ],
    "random": ["ops/generation/random.h"],
    "generation": ["ops/generation/generation.h"],
    "manipulation": ["ops/manipulation/manipulation.h"],
    "logic": ["ops/logic/logic.h"],
    "math": ["ops/math/math.h"],
    "linalg": ["ops/linalg/linalg.h"],
    "graph": ["graph/graph.h"],
    "nn": ["graph/nn/nn.h"],
    "distributed": ["graph/distributed/world.h"],
    "io": ["io/io.h", "io/formatters.h"],
    "vulkan": ["gpu/vulkan/vulkan.h"],
}


def _collect(paths: Sequence[str], seen: set[str]) -> Iterator[tuple[str, Header]]:
    for path in paths:
        if path not in seen:
            seen.add(path)
            yield path, (header := parse(Path(path).read_text()))
            yield from _collect(header.exports, seen)


def _escape(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith("`") else "\\" + match[0]


def _prose(comment: str) -> str:
    """Markdown: indented lines are code, and `*` and `<` outside backquotes are literal."""
    parts: list[str] = re.split(r"((?:^  .*\n?)+)", comment, flags=re.MULTILINE)
    parts[1::2] = [f"```cpp\n{textwrap.dedent(code).rstrip()}\n```\n" for code in parts[1::2]]
    parts[::2] = [re.sub(r"`[^`]*`|[*<]", _escape, text) for text in parts[::2]]
    return "".join(parts).strip()


def _section(entry: Entry) -> Iterator[str]:
    yield f"### {', '.join(f'`{name}`' for name in entry.names)}"
    yield _prose(entry.comment)
    yield f"```cpp\n{entry.code}\n```"


def _page(title: str, headers: dict[str, Header]) -> Iterator[str]:
    root, *_ = headers
    yield "<!-- Generated from the headers by `tools/bazel run //tools/docs:reference`. -->"
    yield f"# {title}"
    yield f'Names are in namespace `weft`. Include a header by its path, as in `"weft/{root}"`.'
    yield _prose(headers[root].summary)

    themes = {path: header for path, header in headers.items() if header.entries}
    rows = ["| header | declares |", "|---|---|"]
    for path, header in themes.items():
        names = dict.fromkeys(name for entry in header.entries for name in entry.names)
        notable = [name for name in names if not name.endswith("Options")] or names
        listed = ", ".join(f"`{name}`" for name in notable)
        rows.append(f"| [{path}](#{re.sub(r'[/.]', '', path)}) | {listed} |")
    yield "\n".join(rows)

    for path, header in themes.items():
        yield f"## {path}"
        yield _prose(header.summary) if path != root else ""
        for entry in header.entries:
            yield from _section(entry)


def headers() -> dict[str, dict[str, Header]]:
    """The public headers under the current directory, by their page and their path."""
    seen: set[str] = set()
    return {title: dict(_collect(roots, seen)) for title, roots in ROOTS.items()}


def pages() -> dict[Path, str]:
    return {
        FOLDER / f"{title}.md": "\n\n".join(filter(None, _page(title, page))) + "\n"
        for title, page in headers().items()
    }


if __name__ == "__main__":
    os.chdir(os.environ["BUILD_WORKSPACE_DIRECTORY"])
    for file, text in pages().items():
        file.write_text(text)
