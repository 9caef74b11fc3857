"""Which arguments of a call are data, whose values and dtypes decide those of the result."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from tests.conformance.harness.call import Call, leaves
from tests.conformance.harness.runner import Function

# Parameters that take arrays of positions, counts, levels or truths, as `function:parameter`.
_NOT_DATA = re.compile(
    "|".join([
        r":(indices|indices_or_sections|multi_index|repeats|sorter|fweights|aweights|pad_width"
        r"|stat_length|condition|condlist|initial|to_begin|to_end|q|rcond|rtol|tol)$",
        r"^(choose:a|bincount:x)$",
        r"^((delete|insert):obj|put:ind|(putmask|place):mask|ldexp:x2|frombuffer:buffer)$",
        r"^(ix_|randint|arange|mgrid|ogrid):",
    ])
)  # fmt: skip
_LISTS_OF_OPERANDS = {
    "args", "arrays", "arrays_and_dtypes", "choicelist", "choices", "operands", "spacing",
    "keys", "tup", "xi",
}  # fmt: skip


def is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic)


def is_written_out(value: Any) -> bool:
    """Whether it is a list of Python's numbers, to any depth."""
    return isinstance(value, list) and all(type(x) in (bool, int, float) for x in leaves(value))


def map_operands(function: Function, call: Call, change: Callable[[Any], Any]) -> Call:
    """Applies `change` to each operand: an array, a number, or a whole list of numbers."""

    def visit(value: Any, lists_operands: bool) -> Any:
        if isinstance(value, list | tuple) and (lists_operands or not is_written_out(value)):
            return type(value)(visit(item, lists_operands=False) for item in value)
        is_operand = is_array(value) or isinstance(value, list | int | float)
        return change(value) if is_operand else value

    def visit_parameter(name: str, value: Any) -> Any:
        if name not in arrays or _NOT_DATA.search(f"{function.name}:{name}"):
            return value
        if name == "bins" and function.name != "digitize":
            return _map_edges(function.name, value, change)
        return visit(value, name in _LISTS_OF_OPERANDS)

    arrays = {parameter.name for parameter in function.parameters if parameter.takes_arrays}
    values = [visit_parameter(name, value) for name, value in function.named(call).items()]
    count = len(call.args)
    if len(values) != count + len(call.kwargs):  # It has too many arguments.
        return call
    return Call(tuple(values[:count]), dict(zip(call.kwargs, values[count:], strict=True)))


def _map_edges(name: str, bins: Any, change: Callable[[Any], Any]) -> Any:
    """Edges are operands, and counts of bins are not."""
    if not isinstance(bins, list) and np.ndim(bins) == 0:
        return bins
    if name == "histogramdd" or (name == "histogram2d" and len(bins) <= 2):
        return bins if is_array(bins) else [_map_edges("", each, change) for each in bins]
    return change(bins)


def operands(function: Function, call: Call) -> list[Any]:
    found: list[Any] = []
    map_operands(function, call, found.append)
    return found
