"""Writes what makes the structs that functions return into trees, so that transforms take them."""

from collections.abc import Iterable

from tools.api.cpp import in_namespaces, quoted
from tools.api.signatures import Signature, Struct

_TREES = ("Array", "std::vector<Array>")


def result_trees(signatures: Iterable[Signature]) -> list[Struct]:
    """The result structs that hold arrays, each once."""
    results = dict.fromkeys(one.result for one in signatures if one.result)
    return [struct for struct in results if any("Array" in one.type for one in struct.members)]


def tree_fields(structs: Iterable[Struct]) -> str:
    """What follows the definitions of `structs` in their header."""
    return in_namespaces(("weft::detail", _fields(struct)) for struct in structs)


def _fields(struct: Struct) -> str:
    for member in struct.members:
        if member.type not in _TREES:
            raise ValueError(
                f"{struct.header}: a result is a tree, so {struct.name}::{member.name} must be "
                f"{' or '.join(_TREES)}"
            )
    tied = ", ".join(f"result.{member.name}" for member in struct.members)
    return (
        f"template <>\nstruct TreeFields<{struct.name}> {{\n"
        f"  static auto of({struct.name}& result) {{ return std::tie({tied}); }}\n"
        f"  static constexpr const char* kNames[] = {{{', '.join(map(quoted, struct.members))}}};\n"
        "};\n"
    )
