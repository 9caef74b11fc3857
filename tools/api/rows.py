"""Writes the rows that add functions to the registry, for `weft call` and JavaScript."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tools.api.cpp import PREAMBLE, declared, in_namespaces, passed, quoted
from tools.api.signatures import Signature, Struct, Variable

_REGISTRY = "weft::detail::registry"
SHARED_OPTIONS = Path("ops/common/options.h")
SHARED_MEMBERS = Path("ops/registry/generated/options.h")


def shared_members_file(signatures: Iterable[Signature]) -> str:
    """The members of the options structs that several packages take."""
    structs = [struct for struct in _structs(signatures) if struct.header == SHARED_OPTIONS]
    includes = "#pragma once\n" + _includes(SHARED_OPTIONS, "ops/registry/row.h")
    return PREAMBLE + includes + in_namespaces((_REGISTRY, _members(one)) for one in structs)


def rows_file(signatures: Sequence[Signature]) -> str:
    """The functions of one header, or the methods of one class."""
    first = signatures[0]
    support = "wasm/bridge/handle.h" if first.owner else "ops/registry/readers.h"
    structs = [struct for struct in _structs(signatures) if struct.header != SHARED_OPTIONS]
    rows = "".join(map(_row, signatures))
    table = f"static const detail::registry::Rows kRows([] {{\n{rows}}});\n"
    return (
        PREAMBLE
        + _includes(first.header, SHARED_MEMBERS, "ops/registry/row.h", support)
        + in_namespaces(
            [*((_REGISTRY, _members(one)) for one in structs), (first.namespace, table)]
        )
    )


def _includes(*headers: Path | str) -> str:
    return "\n" + "".join(f'#include "weft/{header}"\n' for header in headers)


def _structs(signatures: Iterable[Signature]) -> list[Struct]:
    structs = (struct for one in signatures for struct in (one.options, one.result) if struct)
    return list(dict.fromkeys(structs))


def _members(struct: Struct) -> str:
    visits = "".join(
        f"    visit(&{struct.name}::{member.name}, {_parameter(member)});\n"
        for member in struct.members
    )
    return (
        f"template <>\nstruct Fields<{struct.name}> {{\n"
        f"  static void each(auto visit) {{\n{visits}  }}\n}};\n"
    )


def _parameter(variable: Variable) -> str:
    """The initializer of a `Declared`."""
    return f"{{{quoted(variable)}, {variable.default}}}" if variable.default else quoted(variable)


def _row(signature: Signature) -> str:
    names = [_parameter(parameter) for parameter in signature.positional]
    if signature.owner:
        this = f"detail::registry::Handle<{signature.owner}> self"
        parameters = ", ".join(filter(None, [this, declared(signature.parameters)]))
        call = f"self->value.{signature.name}({passed(signature.parameters)})"
        names.insert(0, '"self"')
        type_, callee = "", f"[]({parameters}) {{ return {call}; }}"
    else:
        types = ", ".join(parameter.type for parameter in signature.parameters)
        type_, callee = f"<{signature.result_type}({types})>", signature.name
    return (
        f"  detail::registry::add_row{type_}(\n"
        f'      "{signature.dotted_name}", {callee}, {{{", ".join(names)}}});\n'
    )
