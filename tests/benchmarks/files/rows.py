"""The input of each row, NumPy's side of it, and how the results are compared.

All of it works in the current folder. `timer.cc` has weft's side.
"""

import io
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

M = 1 << 20
INPUT, OURS, THEIRS = Path("input"), Path("weft"), Path("numpy")


class Row(NamedTuple):
    # Writes the input, and returns NumPy's work on it.
    prepare: Callable[[], Callable[[], Any]]
    # Given the result of that work.
    agrees: Callable[[Any], bool]
    on_disk_too: bool = False


def normal(*shape: int, dtype: Any = np.float32) -> Any:
    return np.random.default_rng(0).standard_normal(shape, dtype)


def weights() -> Any:
    return normal(64 * M)


def table() -> Any:
    return normal(M, 5, dtype=np.float64)


def write_synced(path: Path, save: Callable[..., None], *arguments: Any, **options: Any) -> None:
    with path.open("wb") as file:
        save(file, *arguments, **options)
        file.flush()
        os.fsync(file.fileno())


def given_array(make: Callable[[], Any], work: Callable[[Any], Any]) -> Callable[[], Any]:
    def prepare() -> Callable[[], Any]:
        x = make()
        write_synced(INPUT, np.save, x)
        return lambda: work(x)

    return prepare


def given_file(write: Callable[[BinaryIO], None], work: Callable[[], Any]) -> Callable[[], Any]:
    def prepare() -> Callable[[], Any]:
        write_synced(INPUT, write)
        return work

    return prepare


def saving(make: Callable[[], Any], save: Callable[..., None], **options: Any) -> Callable[[], Any]:
    return given_array(make, lambda x: write_synced(THEIRS, save, x, **options))


class SparseFile(io.FileIO):
    """Leaves a hole in place of each write of zeros."""

    def write(self, data: Any) -> int:
        if np.frombuffer(data, np.uint8).any():
            return super().write(data)
        self.seek(len(data), os.SEEK_CUR)
        return len(data)


def write_huge_archive(file: BinaryIO) -> None:
    with SparseFile(file.fileno(), "w", closefd=False) as sparse:
        np.savez(sparse, normal(1000), huge=np.zeros(10 << 30, np.uint8))


def write_table(file: BinaryIO) -> None:
    np.savetxt(file, table(), fmt="%.6f")


def first_member(path: Path = INPUT) -> Any:
    with np.load(path) as archive:
        return archive["arr_0"]


def same_array(theirs: Any) -> bool:
    return np.array_equal(np.load(OURS), theirs)


def same_bytes(_: None) -> bool:
    return OURS.read_bytes() == THEIRS.read_bytes()


def same_member(_: None) -> bool:
    return np.array_equal(first_member(OURS), first_member(THEIRS))


def same_statistics(theirs: Any) -> bool:
    (shown,) = re.findall(r"x∈\[(\S+), (\S+)\] μ=(\S+) σ=(\S+)", OURS.read_text())
    return np.allclose(np.array(shown, float), theirs, rtol=1e-3, atol=1e-3)


ROWS = {
    "savez_256M": Row(saving(weights, np.savez), same_bytes, on_disk_too=True),
    "load_npz_256M": Row(
        given_file(lambda file: np.savez(file, weights()), first_member),
        same_array,
        on_disk_too=True,
    ),
    "savez_compressed_256M": Row(
        saving(weights, np.savez_compressed), same_member, on_disk_too=True
    ),
    "load_npz_compressed_256M": Row(
        given_file(lambda file: np.savez_compressed(file, weights()), first_member),
        same_array,
        on_disk_too=True,
    ),
    "one_member_of_10G": Row(given_file(write_huge_archive, first_member), same_array),
    "loadtxt_1M": Row(given_file(write_table, lambda: np.loadtxt(INPUT)), same_array),
    "loadtxt_usecols_1M": Row(
        given_file(write_table, lambda: np.loadtxt(INPUT, usecols=(0, 3))), same_array
    ),
    "savetxt_1M": Row(saving(table, np.savetxt), same_bytes),
    "savetxt_shortest_1M": Row(saving(table, np.savetxt, fmt="%s"), same_bytes),
    "summary_16M": Row(
        given_array(lambda: normal(16 * M), lambda x: (x.min(), x.max(), x.mean(), x.std(ddof=1))),
        same_statistics,
    ),
}
