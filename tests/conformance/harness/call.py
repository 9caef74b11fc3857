"""The arguments of one case."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tests.conformance.harness import bfloat16


def map_leaves(function: Callable[[Any], Any], value: Any) -> Any:
    """Rebuilds nested lists, tuples and dicts, with `function` applied to what they hold."""
    if isinstance(value, dict):
        return {key: map_leaves(function, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [map_leaves(function, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return function(value)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def show(value: Any) -> str:
    """A value on one line, for a failure's message."""

    def show_leaf(leaf: Any) -> Any:
        if not isinstance(leaf, np.ndarray | np.generic):
            return leaf
        values = " ".join(np.array2string(np.ravel(leaf), threshold=12).split())
        strides = "" if leaf.flags.c_contiguous else f" strides {leaf.strides}"
        return _Verbatim(f"<{bfloat16.name_of(leaf.dtype)}{list(leaf.shape)}{strides} {values}>")

    return repr(map_leaves(show_leaf, value))


class _Verbatim(str):
    __repr__ = str.__str__


@dataclass(frozen=True)
class Call:
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def map(self, function: Callable[[Any], Any]) -> "Call":
        return Call(*map_leaves(function, (self.args, self.kwargs)))

    def leaves(self) -> Iterator[Any]:
        return leaves((self.args, self.kwargs))

    def __str__(self) -> str:
        keywords = (f"{name}={show(value)}" for name, value in self.kwargs.items())
        return f"({', '.join([*map(show, self.args), *keywords])})"


def call(*args: Any, **kwargs: Any) -> Call:
    """A case: both NumPy and weft get these arguments. An array keeps its layout."""
    return Call(args, kwargs)
