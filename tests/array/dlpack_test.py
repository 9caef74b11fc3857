"""Passes arrays from NumPy through weft and back."""

import ctypes
import sys
import unittest
from collections.abc import Iterator
from typing import Any

import numpy as np

DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]

# A capsule keeps the address of its name, so these live as long as the module.
FRESH = b"dltensor_versioned"
USED = b"used_dltensor_versioned"

PLUGIN = ctypes.PyDLL("tests/array/libdlpack_plugin.so")
_pointer, _object, _name = ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p
open_capsule = ctypes.PYFUNCTYPE(_pointer, _object, _name)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
name_capsule = ctypes.PYFUNCTYPE(ctypes.c_int, _object, _name)(
    ("PyCapsule_SetName", ctypes.pythonapi)
)
new_capsule = ctypes.PYFUNCTYPE(_object, _pointer, _name, _pointer)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class Exported:
    """A tensor from weft, for `np.from_dlpack` to take once."""

    def __init__(self, tensor: int) -> None:
        self._tensor = tensor

    def __dlpack__(self, **_: Any) -> Any:
        return new_capsule(self._tensor, FRESH, None)


def through_weft(function: str, a: np.ndarray) -> np.ndarray:
    capsule = a.__dlpack__(max_version=(1, 3))
    tensor = open_capsule(capsule, FRESH)
    name_capsule(capsule, USED)
    result = ctypes.PYFUNCTYPE(_pointer, _pointer)((function, PLUGIN))(tensor)
    return np.from_dlpack(Exported(result))


def arrays() -> Iterator[np.ndarray]:
    for dtype in DTYPES:
        a = np.arange(24).reshape(2, 3, 4).astype(dtype)
        yield from (
            a,
            a.T,
            a[::-1, 1:, ::2],
            a[1, 2, 3, ...],
            a[:0],
            np.broadcast_to(a[0], a.shape),
        )


class DlpackTest(unittest.TestCase):
    def test_views_come_back_read_only_and_without_a_copy(self) -> None:
        for a in arrays():
            result = through_weft("transposed", a)
            np.testing.assert_array_equal(result, a.T, strict=True)
            self.assertFalse(result.flags.writeable and a.size > 0)
            self.assertEqual(np.shares_memory(result, a), a.size > 0)

    def test_arithmetic_leaves_the_source_alone(self) -> None:
        for a in arrays():
            before = a.copy()
            np.testing.assert_array_equal(through_weft("doubled", a), before + before, strict=True)
            np.testing.assert_array_equal(a, before)

    def test_the_source_is_held_until_the_result_goes(self) -> None:
        a = np.ones(5)
        references = sys.getrefcount(a)
        result = through_weft("transposed", a)
        self.assertEqual(sys.getrefcount(a), references + 1)
        del result
        self.assertEqual(sys.getrefcount(a), references)
