"""What the declaration of a public function says, as plain data."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import AccessSpecifier, Cursor, CursorKind, SourceLocation, TranslationUnit, Type


@dataclass(frozen=True)
class Variable:
    """A parameter or a member of a struct. `type` and `default` are C++, as they were written."""

    name: str
    type: str
    default: str | None
    comment: str
    class_name: str  # Of the type, without `const`, `&` or its namespace.
    takes_a_list: bool  # Whether the type has a constructor from a `std::initializer_list`.


@dataclass(frozen=True)
class Struct:
    name: str  # With its namespace.
    header: Path
    members: tuple[Variable, ...]


@dataclass(frozen=True)
class Signature:
    header: Path
    namespace: str  # Such as "weft::linalg".
    owner: str | None  # The class of a method.
    name: str
    comment: str
    result_type: str
    result: Struct | None  # If the result is a struct of several.
    parameters: tuple[Variable, ...]
    options: Struct | None  # If the last parameter is a struct of keywords.
    loses_ties: bool  # Whether it starts with `template <class = void>`.

    @property
    def positional(self) -> tuple[Variable, ...]:
        return self.parameters[:-1] if self.options else self.parameters

    @property
    def keywords(self) -> tuple[Variable, ...]:
        return self.options.members if self.options else ()

    @property
    def numpy_name(self) -> str:
        """NumPy has no need to avoid the keywords of C++."""
        return "delete" if self.name == "delete_" else self.name

    @property
    def dotted_name(self) -> str:
        """What `weft call` and JavaScript know it by: "sum", "linalg.svd", "Generator.normal"."""
        scopes = [self.owner] if self.owner else self.namespace.split("::")[1:]
        return ".".join([*scopes, self.numpy_name])


def read_signatures(unit: TranslationUnit) -> list[Signature]:
    """Every public function and method in the order of declaration, except true templates."""
    tops = [child for child in unit.cursor.get_children() if child.spelling == "weft"]
    return [signature for top in tops for signature in _signatures_in(top, "weft", None)]


def _signatures_in(scope: Cursor, namespace: str, owner: str | None) -> Iterator[Signature]:
    for child in scope.get_children():
        if child.access_specifier in (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED):
            continue
        if child.kind == CursorKind.NAMESPACE and child.spelling != "detail":
            yield from _signatures_in(child, f"{namespace}::{child.spelling}", None)
        elif child.kind == CursorKind.CLASS_DECL:
            yield from _signatures_in(child, namespace, child.spelling)
        elif child.kind in (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD) or _loses_ties(child):
            yield _signature(child, namespace, owner)


def _loses_ties(function: Cursor) -> bool:
    """A template with one unnamed parameter differs from a function only in overload resolution."""
    parameters = _children(function, CursorKind.TEMPLATE_TYPE_PARAMETER)
    is_template: bool = function.kind == CursorKind.FUNCTION_TEMPLATE
    return is_template and [parameter.spelling for parameter in parameters] == [""]


def _signature(function: Cursor, namespace: str, owner: str | None) -> Signature:
    parameters = _children(function, CursorKind.PARM_DECL)
    last = _struct(parameters[-1].type) if parameters else None
    has_options = last is not None and last.members[0].class_name == "KeywordsOnly"
    return Signature(
        header=_path(function.location),
        namespace=namespace,
        owner=owner,
        name=function.spelling,
        comment=_comment(function),
        result_type=function.result_type.spelling,
        result=_struct(function.result_type),
        parameters=tuple(map(_variable, parameters)),
        options=Struct(last.name, last.header, last.members[1:]) if last and has_options else None,
        loses_ties=_loses_ties(function),
    )


def _struct(type_: Type) -> Struct | None:
    declaration = _class_of(type_)
    if declaration.kind != CursorKind.STRUCT_DECL:
        return None
    name = declaration.type.get_canonical().spelling
    members = _children(declaration, CursorKind.FIELD_DECL)
    if not name.startswith("weft::") or not members:
        return None
    return Struct(name, _path(declaration.location), tuple(map(_variable, members)))


def _variable(variable: Cursor) -> Variable:
    tokens = list(variable.get_tokens())
    equals = next((token for token in tokens if token.spelling == "="), None)
    declaration = _class_of(variable.type)
    return Variable(
        name=variable.spelling,
        type=variable.type.spelling.replace(" &", "&"),
        default=_source(equals.extent.end, variable.extent.end) if equals else None,
        comment=_comment(variable),
        class_name=declaration.spelling,
        takes_a_list=_takes_a_list(declaration),
    )


def _takes_a_list(declaration: Cursor) -> bool:
    return any(
        _class_of(parameter.type).spelling == "initializer_list"
        for constructor in _children(declaration, CursorKind.CONSTRUCTOR)
        for parameter in _children(constructor, CursorKind.PARM_DECL)[:1]
    ) or any(
        _takes_a_list(_class_of(base.type))
        for base in _children(declaration, CursorKind.CXX_BASE_SPECIFIER)
    )


def _class_of(type_: Type) -> Cursor:
    canonical = type_.get_canonical()
    referred = canonical.get_pointee()
    return (referred if referred.spelling else canonical).get_declaration()


def _children(cursor: Cursor, kind: CursorKind) -> list[Cursor]:
    return [child for child in cursor.get_children() if child.kind == kind]


def _comment(cursor: Cursor) -> str:
    lines = (cursor.raw_comment or "").splitlines()
    return "\n".join(line.strip().removeprefix("//").removeprefix(" ") for line in lines)


def _path(location: SourceLocation) -> Path:
    return Path(location.file.name.partition("/weft/")[2])


def _source(start: SourceLocation, end: SourceLocation) -> str:
    return " ".join(_path(start).read_bytes()[start.offset : end.offset].decode().split())
