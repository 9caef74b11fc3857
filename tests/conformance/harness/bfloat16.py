"""bfloat16, which NumPy lacks, as float32 values under a marked dtype."""

import numpy as np
from numpy.typing import ArrayLike

DTYPE = np.dtype(np.float32, metadata={"name": "bfloat16"})


def name_of(dtype: np.dtype) -> str:
    if dtype.kind in "SU":
        return dtype.str
    return dtype.metadata["name"] if dtype.metadata else dtype.name


def to_bits(values: np.ndarray) -> np.ndarray:
    """Rounds float32 values to the nearest, ties to even."""
    bits = values.view(np.uint32).astype(np.uint64)
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
    return np.where(np.isnan(values), bits >> 16 | 0x40, rounded).astype(np.uint16)


def from_bits(bits: np.ndarray) -> np.ndarray:
    return np.asarray(bits.astype(np.uint32) << 16).view(DTYPE)


def nearest(values: ArrayLike) -> np.ndarray:
    return from_bits(to_bits(np.asarray(values, np.float32)))
