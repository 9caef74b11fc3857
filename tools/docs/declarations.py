"""What a caller needs of a declaration: no body, nothing private, no aid to a compiler."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clang.cindex import AccessSpecifier, Cursor, CursorKind

from tools.docs.tokens import Source, Token, texts, without

CLASSES = {CursorKind.CLASS_DECL, CursorKind.CLASS_TEMPLATE, CursorKind.STRUCT_DECL}
_FUNCTIONS = {
    CursorKind.CONSTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
    CursorKind.CXX_METHOD,
    CursorKind.DESTRUCTOR,
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
}


@dataclass(frozen=True)
class Declaration:
    name: str
    code: list[Token]  # Through the `;`, or the `{` of a class that has members.
    comment: list[Token]  # Above the code.
    remark: list[Token]  # Beside its last line.
    starts_paragraph: bool
    is_function: bool
    members: list["Declaration"] | None = None


def children(cursor: Cursor, *kinds: CursorKind) -> list[Cursor]:
    return [child for child in cursor.get_children() if child.kind in kinds]


def internal_bases(cursor: Cursor) -> list[Cursor]:
    bases = children(cursor, CursorKind.CXX_BASE_SPECIFIER)
    return [base for base in bases if base.spelling.startswith("detail::")]


def read(cursor: Cursor, source: Source) -> Declaration:
    start = _start(cursor, source)
    subject = _subject(cursor)
    last = source.index(cursor.extent.end) - 1
    bodies = children(subject, CursorKind.COMPOUND_STMT) if subject.kind in _FUNCTIONS else []
    members = None
    if bodies:
        code = [*source.tokens[start : _end_of_signature(subject, bodies[0], source)], Token(";")]
    else:
        last = source.find(";", last)
        code = source.tokens[start : last + 1]
    if cursor.kind in CLASSES and cursor.is_definition() and texts(code[-3:]) != ["{", "}", ";"]:
        code = _class_head(cursor, start, source)
        members = list(read_members(cursor, source, AccessSpecifier.PUBLIC))

    comment = source.comment_above(start)
    return Declaration(
        name=subject.spelling,
        code=_without_aids(code, subject.spelling),
        comment=[line for line in comment if not line.text.startswith("// NOLINT")],
        remark=source.comment_beside(last),
        starts_paragraph=source.tokens[start - len(comment)].follows_blank_line,
        is_function=subject.kind in _FUNCTIONS,
        members=members,
    )


def read_members(cursor: Cursor, source: Source, *shown: AccessSpecifier) -> Iterator[Declaration]:
    """The members of a class in the sections that are `shown`, but for internal ones."""
    opening = source.find("{", source.index(cursor.location))
    # Clang calls every friend public, so the labels decide.
    is_struct = "struct" in texts(source.tokens[_start(cursor, source) : opening])
    access = AccessSpecifier.PUBLIC if is_struct else AccessSpecifier.PRIVATE
    starts_paragraph = False
    for child in cursor.get_children():
        if child.kind == CursorKind.CXX_ACCESS_SPEC_DECL:
            access = child.access_specifier
            starts_paragraph = True
        elif access in shown and source.index(child.location) > opening:
            member = read(child, source)
            starts_paragraph |= member.starts_paragraph
            if not _is_internal(_subject(child), source):
                yield replace(member, starts_paragraph=starts_paragraph)
                starts_paragraph = False


def _subject(cursor: Cursor) -> Cursor:
    """The function that `cursor` makes a friend, or else `cursor` itself."""
    friends = children(cursor, *_FUNCTIONS) if cursor.kind == CursorKind.FRIEND_DECL else []
    return friends[0] if friends else cursor


def _start(cursor: Cursor, source: Source) -> int:
    """The first token of a declaration. Clang's extent leaves out leading attributes."""
    # A function with an `auto` parameter is a template whose extent has no start.
    index = source.index(cursor.extent.start if cursor.extent.start.file else cursor.location)
    tokens = source.tokens
    while index > 0 and not tokens[index].starts_line and tokens[index - 1].text not in ("{", ";"):
        index -= 1
    return index


def _end_of_signature(function: Cursor, body: Cursor, source: Source) -> int:
    """The `:` of a constructor's initializers, or else the `{` of the body."""
    parameters = children(function, CursorKind.PARM_DECL)
    start = source.index(parameters[-1].extent.end if parameters else function.location)
    end = source.index(body.extent.start)
    return next((i for i in range(start, end) if source.tokens[i].text == ":"), end)


def _class_head(cursor: Cursor, start: int, source: Source) -> list[Token]:
    """Up to the `{`, without the bases if all are internal."""
    end = source.find("{", source.index(cursor.location))
    bases = internal_bases(cursor)
    if bases and bases == children(cursor, CursorKind.CXX_BASE_SPECIFIER):
        end = source.index(bases[0].extent.start) - 1
    return [*source.tokens[start:end], Token("{", " ")]


def _is_internal(member: Cursor, source: Source) -> bool:
    """Whether it is the marker of an options struct, or takes or returns an internal type."""
    if member.kind not in _FUNCTIONS:
        return bool(member.spelling == "_")
    parameters = children(member, CursorKind.PARM_DECL)
    return "detail::" in member.result_type.spelling or any(
        "detail" in texts(source.between(parameter.extent)) for parameter in parameters
    )


def _without_aids(code: list[Token], name: str) -> list[Token]:
    """Leaves out the template that ranks an overload, and the brackets that keep off a macro."""
    code = without(code, "template", "<", "class", "=", "void", ">")
    for i in range(len(code)):
        if texts(code[i : i + 4]) == ["(", name, ")", "("]:
            return [*code[:i], Token(name, " "), *code[i + 3 :]]
    return code
