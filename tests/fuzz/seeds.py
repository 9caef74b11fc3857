"""Sound inputs for each fuzzer to start from."""

import gzip
import io
import json
import struct
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

DTYPES: list[Any] = [
    *["?", "i1", ">i2", "<u8", "<f2", ">f4", "<f8", "<c8", ">c16"],
    *["S3", "<U2", ">U1", "V4", "<M8[ns]", "<m8[3s]", "<M8"],
    [("x", "<f4"), ("y", ">i2", (2, 3))],
    [("a", [("b", "S2"), ("ü", "?")], (2,)), (("title", "温度"), "<M8[D]")],
    np.dtype([("small", "u1"), ("large", "<f8")], align=True),
]

TABLES = [
    "1 2 3\n4.5 -6e-7 +inf\n# a comment\nnan 0.12345678901234567890 1e400",
    "\ufeffTitle\r\nx,y,z\r\nm,s,kg\r\n1,2,3,\r\n4,5,6,\r\n,,,\r\n",
    "sep=;\na;b\n1,5;2,25\n1.234,5;1,234\n",
    '"1.5", "2" ,"a ""b""\nc"\r3,4,"\r',
    "1\t\t3\n\t5\t6\n#N/A\tNA\t#DIV/0!\n",
    "5%,$5,(5.5),5.5-,\u22121,1\u00a0234,\uff11\n",
    "18446744073709551615 -128 1.50e2\n0 1 -0\n",
    "1\u00a62\u00a63 // note\n4\u20035\u00856 % note\n",
]


def npy_bytes(array: Any, version: tuple[int, int] | None = None) -> bytes:
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def npy_seeds() -> Iterator[bytes]:
    for dtype in DTYPES:
        yield npy_bytes(np.zeros((2, 3), dtype), (3, 0))
    for shape in [(), (0, 5), (1,) * 10]:
        yield npy_bytes(np.ones(shape))
    yield npy_bytes(np.eye(2, 3, order="F"), (2, 0))
    yield npy_bytes(np.array([None]))


def with_zip64_end(archive: bytes) -> bytes:
    """Adds the records that Python writes only for a huge archive."""
    body, end = archive[:-22], archive[-22:]
    members, size, offset = struct.unpack("<HII", end[10:20])
    record = struct.pack("<4sQ2H2I4Q", b"PK\6\6", 44, 45, 45, 0, 0, members, members, size, offset)
    return body + record + struct.pack("<4sIQI", b"PK\6\7", 0, len(body), 1) + end


def zip_bytes(members: dict[str, Any], method: int, comment: bytes = b"") -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.comment = comment
        for name, array in members.items():
            entry = zipfile.ZipInfo(name)
            entry.extra = struct.pack("<2H3Q", 1, 24, 0, 0, 0) if comment else b""
            archive.writestr(entry, npy_bytes(array), method)
    return stream.getvalue()


def zip_seeds() -> Iterator[bytes]:
    members = {"a.npy": np.arange(3), "é/b": np.eye(2, dtype="?")}
    for method in [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]:
        yield zip_bytes(members, method)
        yield zip_bytes(members, method, comment=b"PK\5\6 is the signature")
        yield with_zip64_end(zip_bytes(members, method))
    yield zip_bytes({}, zipfile.ZIP_STORED)
    # Long enough to be inflated in two steps.
    yield zip_bytes({"zeros.npy": np.zeros(20_000)}, zipfile.ZIP_DEFLATED)


def safetensors_seeds() -> Iterator[bytes]:
    for dtype, shape, size in [
        ("F32", [2, 3], 24),
        ("BOOL", [], 1),
        ("BF16", [0, 5], 0),
        ("F4", [2], 1),
    ]:
        entries = {
            "__metadata__": {"format": "pt"},
            "é": {"dtype": dtype, "shape": shape, "data_offsets": [2, 2 + size]},
            "b": {"dtype": "I16", "shape": [1], "data_offsets": [0, 2]},
        }
        header = json.dumps(entries).encode()
        yield struct.pack("<Q", len(header)) + header + bytes(2 + size)


def text_seeds() -> Iterator[bytes]:
    default_options = bytes(2)
    for table in TABLES:
        yield default_options + table.encode()
    yield default_options + 2 * gzip.compress(b"1,2\n3,4\n", mtime=0)


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "npy": npy_seeds,
    "zip": zip_seeds,
    "safetensors": safetensors_seeds,
    "text": text_seeds,
}
