"""Reads the public declarations and their comments from a header that clang-format has laid out."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

# Matches comments and literals too, so that the brackets in them do not count.
_TOKEN = re.compile(r"""//.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|[{}();]""")
_TEMPLATE = r"(?:template <.*?>\s*?\n\s*(?:requires.*\n\s*)?)?"
_TYPE = re.compile(_TEMPLATE + r"(class|struct|enum class) (?:\[\[\w+\]\] )?(\w+(?:::\w+)*)")
_NAME = re.compile(_TEMPLATE + r"[^(={;]*?(\w+)(?:\[\])?\s*(?:[({;]| =)")
# A forward declaration, or the definition of a member outside its class.
_REPEATED = re.compile(_TEMPLATE + r"(?:(?:class|struct) \w+;|\w+ \w+::\w+\()")
_ACCESS = re.compile(r"(public|protected|private):")


@dataclass(frozen=True)
class Entry:
    """Adjacent declarations under one comment."""

    names: tuple[str, ...]
    comment: str
    code: str


@dataclass(frozen=True)
class Header:
    summary: str
    exports: tuple[str, ...]  # Paths from the root of the headers whose names it passes on.
    entries: tuple[Entry, ...]


def parse(text: str) -> Header:
    preamble, _, _ = text.partition("\nnamespace ")
    summary = "\n".join(re.findall(r"^// ?(.*)", preamble, re.MULTILINE))
    exports = re.findall(r'#include "weft/(\S+)" +// IWYU pragma: export', text)
    return Header(summary, tuple(exports), tuple(_entries(text[len(preamble) :], "")))


def one_per_line(code: str, scope: str = "") -> Iterator[str]:
    """Each declaration in an entry's code without comments, and each member after its class."""
    for statement in _statements(code):
        bare = _without_comments(statement)
        match = _TYPE.match(bare.lstrip())
        if match and match[1] != "enum class" and "{\n" in statement:
            yield scope + " ".join(bare[: bare.index("{")].split())
            yield from one_per_line(_inside(statement), f"{scope}{match[2]}: ")
        elif bare.strip() and not _ACCESS.fullmatch(bare.strip()):
            yield scope + re.sub(r"\( ", "(", " ".join(bare.split()))


def _without_comments(code: str) -> str:
    return _TOKEN.sub(lambda m: "" if m[0].startswith("//") else m[0], code)


def _statements(text: str) -> Iterator[str]:
    """Splits code into declarations, comment lines, labels and blank lines, with their indents."""
    lines: list[str] = []
    depth = 0
    for line in text.splitlines():
        lines.append(line)
        tokens = [token for token in _TOKEN.findall(line) if token in "{}();"]
        depth += sum((token in "{(") - (token in "})") for token in tokens)
        code = _without_comments(line).strip()
        is_alone = len(lines) == 1 and (not code or code[0] == "#" or _ACCESS.fullmatch(code))
        if is_alone or (depth == 0 and code.endswith((";", "}"))):
            yield "\n".join(lines)
            lines = []


def _inside(block: str) -> str:
    """The lines between those of a block's braces."""
    return block[block.index("{\n") + 2 : block.rindex("\n") + 1]


def _entries(text: str, scope: str) -> Iterator[Entry]:
    comment: list[str] = []
    code: list[str] = []

    def finish() -> Iterator[Entry]:
        if code:
            names = dict.fromkeys(scope + _name(declaration) for declaration in code)
            yield Entry(tuple(names), "\n".join(comment), "\n".join(code))
        comment.clear()
        code.clear()

    for statement in _statements(text):
        if namespace := re.match(r"namespace ([\w:]+) \{", statement):
            yield from finish()
            inner = f"{scope}{namespace[1]}::".removeprefix("weft::")
            nested = _entries(_inside(statement), inner)
            if inner.endswith("detail::"):
                yield from _operators(nested)
                yield from _inherited(_inside(statement), text)
            else:
                yield from nested
        elif statement.startswith("//"):
            if code:
                yield from finish()
            comment.append(statement.removeprefix("//").removeprefix(" "))
        elif not statement or statement.startswith("#"):
            yield from finish()
        elif not _REPEATED.match(statement):
            code.append(_declaration(statement))
    yield from finish()


def _operators(internal: Iterator[Entry]) -> Iterator[Entry]:
    """All that is public in `detail`: a struct of nothing but friends, which lookup finds."""
    for entry in internal:
        lines = [line.strip() for line in entry.code.splitlines()[1:-1]]
        if lines and all(line.startswith("friend ") for line in lines if line):
            code = "\n".join(line.removeprefix("friend ") for line in lines)
            yield Entry(("operators",), entry.comment, code)


def _inherited(internal: str, around: str) -> Iterator[Entry]:
    """The methods that public classes have from a base in `detail`."""
    for statement in _statements(internal):
        if not (base := re.match(r"class (\w+) \{\n", statement)):
            continue
        if heirs := re.findall(rf"^class (\w+) : public detail::{base[1]} ", around, re.MULTILINE):
            body = _inside(statement).replace(" protected:\n", "")
            members = "\n".join(_public_members(body, is_public=False)).split("\n\n")
            own = rf"(?m)^ *(using |~?{base[1]}\()"
            code = "\n\n".join(group for group in members if not re.search(own, group))
            comment = f"Those of {', '.join(f'`{heir}`' for heir in heirs)}."
            yield Entry(
                (f"{base[1].removesuffix('Base')} methods",), comment, textwrap.dedent(code).strip()
            )


def _name(declaration: str) -> str:
    if match := _TYPE.match(declaration):
        return match[2]
    if match := _NAME.match(declaration):
        return match[1]
    raise ValueError(f"cannot find the name in {declaration!r}")


def _declaration(statement: str) -> str:
    """What a caller needs of a statement: no body, nothing private, no device for a compiler."""
    statement = re.sub(r" *template <class = void>\n", "", statement)
    statement = re.sub(r"^(\w+) ?\((\w+)\)\(", r"\1 \2(", statement)
    if not (match := _TYPE.match(statement.lstrip())):
        return _without_body(statement)
    if match[1] == "enum class" or "{\n" not in statement:
        return statement
    head = re.sub(r" : public detail::\w+", "", statement[: statement.index("{\n") + 1])
    members = "\n".join(_public_members(_inside(statement), is_public=match[1] == "struct"))
    members = re.sub(r"(\n\n|:\n)\n+", r"\1", members).strip("\n")
    return "\n".join([head, members, statement.rpartition("\n")[2]])


def _public_members(body: str, is_public: bool) -> Iterator[str]:
    """Leaves out the functions that show an internal name, with their comments."""
    comment: list[str] = []
    for statement in _statements(body):
        if access := _ACCESS.fullmatch(statement.strip()):
            is_public = access[1] == "public"
        if not is_public:
            continue
        if statement.lstrip().startswith("//"):
            comment.append(statement)
            continue
        member = _declaration(statement)
        signature = re.sub(r"^ *(template <|requires).*\n", "", member, flags=re.MULTILINE)
        if not re.search(r"(?s)\bdetail::.*\(|\(.*\bdetail::|KeywordsOnly _", signature):
            yield from (*comment, member)
        comment.clear()


def _without_body(statement: str) -> str:
    """Ends a function's definition before its initializers and body."""
    if statement.partition("  //")[0].rstrip().endswith(";"):
        return statement
    statement = re.sub(r"(?s) *requires requires.*?\n    }\n", "", statement)
    depth = 0
    for token in _TOKEN.finditer(statement):
        depth += (token[0] == "(") - (token[0] == ")")
        initializers = token[0] == ")" and re.match(r"\s+: ", statement[token.end() :])
        if depth == 0 and (initializers or token[0] == "{"):
            return statement[: token.end()].removesuffix("{").rstrip() + ";"
    return statement
