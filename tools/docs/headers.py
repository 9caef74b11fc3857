"""Reads what headers offer to users, in entries of one comment each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile
from pathlib import Path

from clang.cindex import AccessSpecifier, Cursor, CursorKind

from tools.api.parse import parse
from tools.docs.declarations import (
    CLASSES,
    Declaration,
    children,
    internal_bases,
    read,
    read_members,
)
from tools.docs.tokens import Source, Token, without


@dataclass(frozen=True)
class Entry:
    """Adjacent declarations under one comment."""

    names: list[str]  # From namespace `weft`, as `namespace` is.
    namespace: str
    comment: str
    declarations: list[Declaration]
    heirs: tuple[str, ...] = ()  # The classes that have these as methods, from an internal base.


@dataclass(frozen=True)
class Header:
    summary: str
    exports: list[str]  # Paths from the root of the headers whose names it passes on.
    entries: list[Entry]
    generated: list[Entry]  # Those of the headers in a `generated` folder that it exports.


class Reader:
    """Reads `roots`, which are paths from the current directory, or any header they include."""

    def __init__(self, roots: Iterable[str]) -> None:
        self._unit = parse(roots)
        files = [inclusion.include for inclusion in self._unit.get_includes()]
        prefix = files[0].name.partition("/weft/")[0] + "/weft/"
        self._files = {file.name.removeprefix(prefix): file for file in files}
        self._cursors: dict[str, list[Cursor]] = defaultdict(list)
        for cursor in self._unit.cursor.get_children():
            if file := cursor.location.file:
                self._cursors[file.name.removeprefix(prefix)].append(cursor)

    def header(self, path: str) -> Header:
        source = Source(self._unit, self._files[path], path)
        preamble = takewhile(lambda token: token.text != "namespace", source.tokens)
        exports = [
            file.text.strip('"').removeprefix("weft/")
            for file, comment in pairwise(source.tokens)
            if comment.text == "// IWYU pragma: export" and file.text.startswith('"weft/')
        ]
        generated = [export for export in exports if Path(export).parent.name == "generated"]
        # Clang lists a variable template again, at the same place, for each of its instances.
        cursors = {cursor.location.offset: cursor for cursor in _flatten(self._cursors[path])}
        return Header(
            summary=_prose(token for token in preamble if token.is_comment and token.starts_line),
            exports=[export for export in exports if export not in generated],
            entries=list(_entries(list(cursors.values()), source)),
            generated=[entry for export in generated for entry in self.header(export).entries],
        )


def _prose(comment: Iterable[Token]) -> str:
    return "\n".join(line.text.removeprefix("//").removeprefix(" ") for line in comment)


def _flatten(cursors: Iterable[Cursor]) -> Iterator[Cursor]:
    """What namespaces hold, without forward declarations and definitions of members."""
    for cursor in cursors:
        if cursor.kind == CursorKind.NAMESPACE:
            yield from _flatten(cursor.get_children())
        elif cursor.kind in CLASSES:
            if cursor.is_definition():
                yield cursor
        elif cursor.spelling and not any(scope.kind in CLASSES for scope in _scopes(cursor)):
            yield cursor


def _scopes(cursor: Cursor) -> list[Cursor]:
    """The namespaces and classes around a declaration, from the outermost."""
    parent = cursor.semantic_parent
    if parent is None or parent.kind == CursorKind.TRANSLATION_UNIT:
        return []
    return [*_scopes(parent), parent]


def _qualifier(scopes: Iterable[Cursor]) -> str:
    # The inline namespace of a library's version is no part of the name.
    names = (scope.spelling for scope in scopes if not _is_inline(scope))
    return "".join(f"{name}::" for name in names).removeprefix("weft::")


def _is_inline(scope: Cursor) -> bool:
    if scope.kind != CursorKind.NAMESPACE:
        return False
    return bool(next(scope.get_tokens()).spelling == "inline")


def _namespace(cursor: Cursor) -> str:
    return _qualifier(scope for scope in _scopes(cursor) if scope.kind not in CLASSES)


def _entries(cursors: list[Cursor], source: Source) -> Iterator[Entry]:
    for namespace, run in groupby(cursors, _namespace):
        if "detail" in namespace.split("::"):
            for base in (cursor for cursor in run if cursor.kind in CLASSES):
                yield from _inherited(base, cursors, source)
            continue
        for group in _under_one_comment(run, source):
            names = list(dict.fromkeys(namespace + one.name for one in group))
            first, *rest = group
            yield Entry(
                names, namespace, _prose(first.comment), [replace(first, comment=[]), *rest]
            )


def _under_one_comment(cursors: Iterable[Cursor], source: Source) -> list[list[Declaration]]:
    groups: list[list[Declaration]] = []
    for cursor in cursors:
        one = read(cursor, source)
        if not groups or one.comment or one.starts_paragraph:
            groups.append([])
        outer = _qualifier(scope for scope in _scopes(cursor) if scope.kind in CLASSES)
        groups[-1].append(replace(one, name=outer + one.name))
    return groups


def _inherited(base: Cursor, neighbours: list[Cursor], source: Source) -> Iterator[Entry]:
    """All that is public in `detail`: the operators and methods that a base gives to its heirs."""
    members = read_members(base, source, AccessSpecifier.PUBLIC, AccessSpecifier.PROTECTED)
    if children(base, CursorKind.FRIEND_DECL) == list(base.get_children()) != []:
        operators = [replace(one, code=without(one.code, "friend")) for one in members]
        yield Entry(["operators"], "", _prose(read(base, source).comment), operators)
    elif heirs := tuple(
        heir.spelling
        for heir in neighbours
        if any(one.type.get_declaration() == base for one in internal_bases(heir))
    ):
        methods = [m for m in members if m.is_function and m.name.lstrip("~") != base.spelling]
        comment = f"Those of {', '.join(f'`{heir}`' for heir in heirs)}."
        yield Entry([f"{base.spelling.removesuffix('Base')} methods"], "", comment, methods, heirs)
