"""Values as bytes. runner/wire.cc is the other end.

A value is a tag and its content, in native byte order. Counts and extents are int64.

    N           none
    ?, q, Q, d  a number, as in `struct`
    S, T        a string or the name of a dtype: its length, then its bytes
    L           a list or record: a count, the items, a count, the names
    A           an array: dtype name, shape and bytes; to the runner, then the Layout as well
"""

import math
import struct
from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np

from tests.conformance.harness import bfloat16
from tests.conformance.harness.layout import Layout


class Record(tuple[Any, ...]):
    """A struct result. Its members are attributes too."""


def _integers(values: Sequence[int]) -> bytes:
    return struct.pack(f"={len(values) + 1}q", len(values), *values)


def _string(text: str) -> bytes:
    return struct.pack("=q", len(text.encode())) + text.encode()


def _array(a: np.ndarray) -> Iterator[bytes]:
    layout, name = Layout.of(a), bfloat16.name_of(a.dtype)
    stored = layout.store(a)
    yield _string(name) + _integers(stored.shape)
    yield (bfloat16.to_bits(stored) if name == "bfloat16" else stored).tobytes()
    yield from map(_integers, (layout.steps, layout.order, layout.shape))


def _list(items: Sequence[Any], names: Sequence[str] = ()) -> Iterator[bytes]:
    yield struct.pack("=cq", b"L", len(items))
    for item in items:
        yield from encode(item)
    yield struct.pack("=q", len(names))
    yield from map(_string, names)


def encode(value: Any) -> Iterator[bytes]:
    """A NumPy scalar travels as a 0-d array, a slice as a record, and `...` as a string."""
    match value:
        case None:
            yield b"N"
        case np.ndarray() | np.generic():
            yield b"A"
            yield from _array(np.asarray(value))
        case bool():
            yield struct.pack("=c?", b"?", value)
        case int():
            tag = "q" if value < 2**63 else "Q"
            yield struct.pack(f"=c{tag}", tag.encode(), value)
        case float():
            yield struct.pack("=cd", b"d", value)
        case str():
            yield b"S" + _string(value)
        case np.dtype():
            yield b"T" + _string(bfloat16.name_of(value))
        case list() | tuple():
            yield from _list(value)
        case dict():
            yield from _list(list(value.values()), list(value))
        case slice():
            yield from encode({"start": value.start, "stop": value.stop, "step": value.step})
        case _ if value is ...:
            yield from encode("...")
        case _:
            raise TypeError(f"cannot send {value!r} to the runner")


def decode(stream: IO[bytes]) -> Any:
    """Reads one value. Raises EOFError if the stream ends first."""

    def take(size: int) -> bytes:
        if len(data := stream.read(size)) < size:
            raise EOFError
        return data

    def number(code: str = "q") -> Any:
        return struct.unpack(code, take(struct.calcsize(code)))[0]

    def string() -> str:
        return take(number()).decode()

    def dtype() -> np.dtype:
        return bfloat16.DTYPE if (name := string()) == "bfloat16" else np.dtype(name)

    match tag := take(1).decode():
        case "N":
            return None
        case "S":
            return string()
        case "T":
            return dtype()
        case "A":
            element, shape = dtype(), [number() for _ in range(number())]
            stored = np.dtype(np.uint16) if element.metadata else element
            array = np.frombuffer(take(math.prod(shape) * stored.itemsize), stored).reshape(shape)
            return bfloat16.from_bits(array) if element.metadata else array
        case "L":
            items = [decode(stream) for _ in range(number())]
            if not (names := [string() for _ in range(number())]):
                return items
            record = Record(items)
            vars(record).update(zip(names, items, strict=True))
            return record
        case _:
            return number(tag)
