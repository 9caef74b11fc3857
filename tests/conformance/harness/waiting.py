"""The calls that need an array's values on the host, which WebGPU must refuse. No other may."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tests.conformance.harness.call import leaves

CANNOT_WAIT = "WebGPU cannot wait"

_READING = ["ndarray.item", "array_str", "allclose", "array_equal", "array_equiv"]
_READING += ["real_if_close"]
_COUNTING = ["argwhere", "flatnonzero", "nonzero", "bincount", "polymul", "piecewise"]
_UNIQUE = ["unique", "unique_all", "unique_counts", "unique_inverse"]
_UNIQUE += ["unique_values", "union1d", "setdiff1d", "setxor1d"]
_UNIQUE += ["intersect1d", "intersect1d_with_indices"]
_COUNTING += ["trim_zeros", "polydiv", "mask_indices"]
_TRIANGLES = ["tril_indices", "triu_indices", "tril_indices_from", "triu_indices_from"]
_FACTORISING = [
    *["eig", "eigh", "eigvals", "eigvalsh", "lstsq", "matrix_rank", "pinv"],
    *["qr", "qr_r", "qr_raw", "svd", "svdvals"],
]
_ALWAYS = {*_READING, *_COUNTING, *_UNIQUE, *_TRIANGLES, *(f"linalg.{f}" for f in _FACTORISING)}
_ALWAYS |= {"polyfit", "roots"}


def _has_array(*values: Any) -> bool:
    return any(isinstance(leaf, np.ndarray | np.generic) for leaf in leaves(values))


def _has_mask(*values: Any) -> bool:
    return any(np.asarray(leaf).dtype == bool for leaf in leaves(values))


def _reads_bins(bins: Any = None, **_: Any) -> bool:
    """Whether they are a rule, or counts in an array. Edges need not be read."""
    return isinstance(bins, str) or any(
        _has_array(leaf) and leaf.dtype.kind in "iu" for leaf in leaves(bins)
    )


_SOMETIMES: dict[str, Callable[..., bool]] = {
    "index.read": lambda index, **_: _has_mask(index),
    "index.read_fused": lambda index, then, **_: _has_mask(index, then),
    "index.assign": lambda index, **_: _has_mask(index),
    "index.add_at": lambda index, **_: _has_mask(index),
    "index.min_at": lambda index, **_: _has_mask(index),
    "index.max_at": lambda index, **_: _has_mask(index),
    "compress": lambda condition, **_: _has_array(condition),
    "extract": lambda condition, **_: _has_array(condition),
    "delete": lambda obj, **_: _has_array(obj),
    "insert": lambda obj, **_: _has_array(obj) and _has_mask(obj),
    "ix_": lambda args: _has_mask(args),
    "where": lambda condition, x=None, y=None: x is None,
    "apply_along_axis": lambda func1d, **_: func1d == "nonzero",
    "repeat": lambda repeats, **_: _has_array(repeats),
    "pad": lambda pad_width, stat_length=None, **_: _has_array(pad_width, stat_length),
    "mgrid": lambda ranges: _has_array(ranges),
    "ogrid": lambda ranges: _has_array(ranges),
    "histogram": _reads_bins,
    "histogram2d": _reads_bins,
    "histogramdd": _reads_bins,
    "histogram_bin_edges": _reads_bins,
    "linalg.norm": lambda ord=None, **_: ord in (2, -2, "nuc"),
    "linalg.matrix_norm": lambda ord=None, **_: ord in (2, -2, "nuc"),
    "linalg.cond": lambda x, p=None: p in (None, 2, -2, "nuc"),
}


def may_wait(name: str, arguments: dict[str, Any]) -> bool:
    return name in _ALWAYS or (name in _SOMETIMES and _SOMETIMES[name](**arguments))
