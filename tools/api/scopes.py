"""Writes `scope_of::sum(a, axis, options)`, the CallScope that a definition opens."""

from collections.abc import Iterable, Iterator

from tools.api.cpp import PREAMBLE, in_namespaces, quoted
from tools.api.signatures import Signature, Variable

_ARRAY_TYPES = {"ArrayLike", "Arrays", "OptionalArray", "PerAxis"}

# In the graph, an argument is an operand or an attribute. An array is always an operand. Numbers
# are one for a positional parameter that takes arrays, and not for a keyword. The exceptions:
_POSITIONAL_ATTRIBUTES = {
    *("histogram2d.bins", "histogramdd.bins", "quantile.q", "percentile.q"),
    *("nanquantile.q", "nanpercentile.q"),
    *("linalg.lstsq.rcond", "linalg.pinv.rcond", "linalg.matrix_rank.tol"),
    *("gradient.spacing", "pad.pad_width", "polyint.k", "repeat.repeats"),
}
_KEYWORD_OPERANDS = {
    *("weights", "aweights", "fweights", "p", "mean", "sorter", "cov", "pvals", "logits"),
    *("prepend", "append", "to_begin", "to_end"),
}


def scopes_file(signatures: Iterable[Signature]) -> str:
    """A header for one package. Its parameters are `auto`, so that it includes no theme."""
    blocks = [(f"{one.namespace}::scope_of", _scope(one)) for one in signatures if _has_arrays(one)]
    includes = '#pragma once\n\n#include "weft/array/prim.h"\n'
    return PREAMBLE + includes + in_namespaces(blocks)


def _has_arrays(signature: Signature) -> bool:
    return any(one.class_name in _ARRAY_TYPES for one in signature.positional + signature.keywords)


def _scope(signature: Signature) -> str:
    parameters = ", ".join(f"const auto& {parameter.name}" for parameter in signature.parameters)
    arguments = ", ".join([f'"{signature.numpy_name}"', *_arguments(signature)])
    return f"detail::CallScope {signature.name}({parameters}) {{\n  return {{{arguments}}};\n}}\n"


def _arguments(signature: Signature) -> Iterator[str]:
    for one in signature.positional:
        is_exception = f"{signature.dotted_name}.{one.name}" in _POSITIONAL_ATTRIBUTES
        is_operand = one.class_name in _ARRAY_TYPES and not is_exception
        yield one.name if is_operand else _attribute(one, one.name)
    for one in signature.keywords:
        value = f"{signature.parameters[-1].name}.{one.name}"
        yield value if one.name in _KEYWORD_OPERANDS else _attribute(one, value)


def _attribute(parameter: Variable, value: str) -> str:
    return f"detail::Attribute({quoted(parameter)}, {value})"
