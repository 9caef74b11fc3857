"""Writes the overloads that let options follow fewer arguments: `sum(a, {.keepdims = true})`."""

from collections.abc import Iterator, Sequence

from tools.api.cpp import PREAMBLE, declared, in_namespaces, passed
from tools.api.signatures import Signature, Variable


def overloads_file(signatures: Sequence[Signature]) -> str | None:
    """What the header of `signatures` includes last, if it needs anything."""
    by_hand = {(one.name, declared(one.parameters)) for one in signatures}
    blocks = [
        (signature.namespace, code)
        for signature in signatures
        if signature.options and not signature.owner
        if (code := "".join(_definitions(signature, by_hand)))
    ]
    return PREAMBLE + in_namespaces(blocks) if blocks else None


def _definitions(signature: Signature, by_hand: set[tuple[str, str]]) -> Iterator[str]:
    # Parentheses keep a name from the macros of <windows.h>, and a call from other namespaces.
    name = f"({signature.name})" if signature.name in ("max", "min") else signature.name
    if signature.loses_ties:
        yield f"template <>\n{signature.result_type} {name}({declared(signature.parameters)});\n"
    for parameters, arguments in _short_forms(signature):
        if (signature.name, declared(parameters)) not in by_hand:
            yield f"inline {signature.result_type} {name}({declared(parameters)}) {{\n"
            yield f"  return ({signature.name})({arguments});\n}}\n"


def _short_forms(signature: Signature) -> Iterator[tuple[Sequence[Variable], str]]:
    """The parameters of each, and the arguments that it gives to the declared form."""
    *positional, options = signature.parameters
    if options.default is None:  # So that `jit(tanh)` finds a function of the operands alone.
        yield positional, f"{passed(positional)}, {{}}"
    for count in reversed(range(len(positional))):
        given, skipped = positional[:count], positional[count:]
        if skipped[0].default is None:
            break
        if skipped[0].takes_a_list and not signature.loses_ties:
            raise ValueError(
                f"{signature.header}: GCC 12 takes options for a list of `{skipped[0].name}`, so "
                f"put `template <class = void>` before the declaration of {signature.name}"
            )
        defaults = [str(parameter.default) for parameter in skipped]
        yield [*given, options], ", ".join([passed(given), *defaults, options.name])
