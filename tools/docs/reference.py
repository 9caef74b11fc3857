"""Writes docs/reference from the public headers.

Usage: tools/bazel run //tools/docs:reference
"""

import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from tools.docs.declarations import Declaration
from tools.docs.headers import Entry, Header
from tools.docs.public import headers
from tools.docs.tokens import spell, texts

FOLDER = Path("docs/reference")

_OPTIONS = (
    "An options struct may follow any of the positional arguments that have defaults, take the "
    "place of them all, or be left out."
)


def _escape(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith("`") else "\\" + match[0]


def _prose(comment: str) -> str:
    """Markdown: indented lines are code, and `*` and `<` outside backquotes are literal."""
    parts: list[str] = re.split(r"((?:^  .*\n?)+)", comment, flags=re.MULTILINE)
    parts[1::2] = [f"```cpp\n{textwrap.dedent(code).rstrip()}\n```\n" for code in parts[1::2]]
    parts[::2] = [re.sub(r"`[^`]*`|[*<]", _escape, text) for text in parts[::2]]
    return "".join(parts).strip()


def _lines(declarations: Sequence[Declaration]) -> Iterator[str]:
    for index, one in enumerate(declarations):
        if one.starts_paragraph and index > 0:
            yield ""
        yield from (spell([line]) for line in one.comment)
        if one.members is None:
            yield spell(one.code + one.remark)
            continue
        indent = one.code[0].space.lstrip("\n")
        yield spell(one.code)
        if one.members and "struct" not in texts(one.code):
            yield f"{indent} public:"
        yield from _lines(one.members)
        yield f"{indent}}};{spell(one.remark)}"


def code(entry: Entry) -> str:
    return textwrap.dedent("\n".join(_lines(entry.declarations)))


def _section(entry: Entry) -> Iterator[str]:
    yield f"### {', '.join(f'`{name}`' for name in entry.names)}"
    yield _prose(entry.comment)
    yield f"```cpp\n{code(entry)}\n```"


def _page(title: str, page: dict[str, Header]) -> Iterator[str]:
    root, *_ = page
    yield "<!-- Generated from the headers by `tools/bazel run //tools/docs:reference`. -->"
    yield f"# {title}"
    yield f'Names are in namespace `weft`. Include a header by its path, as in `"weft/{root}"`.'
    yield _prose(page[root].summary)

    themes = {path: header for path, header in page.items() if header.entries}
    entries = [entry for header in themes.values() for entry in header.entries]
    if any(name.endswith("Options") for entry in entries for name in entry.names):
        yield _OPTIONS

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


def pages(public: dict[str, dict[str, Header]]) -> dict[Path, str]:
    return {
        FOLDER / f"{title}.md": "\n\n".join(filter(None, _page(title, page))) + "\n"
        for title, page in public.items()
    }


if __name__ == "__main__":
    os.chdir(os.environ["BUILD_WORKSPACE_DIRECTORY"])
    for file, text in pages(headers()).items():
        file.write_text(text)
