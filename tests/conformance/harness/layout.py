"""An array's memory layout, as a recipe that NumPy and the runner can both follow."""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Layout:
    """Slices a C-ordered array with `steps`, transposes it by `order`, broadcasts it to `shape`."""

    steps: tuple[int, ...]
    order: tuple[int, ...]
    shape: tuple[int, ...]
    repeated: tuple[bool, ...]

    @classmethod
    def of(cls, a: np.ndarray) -> Self:
        """The layout of any view. Every gap between elements becomes a step of two."""
        strides = (
            a.strides
            if a.size and not a.flags.c_contiguous
            else np.empty_like(a, order="C").strides
        )
        repeated = tuple(a.size > 0 and stride == 0 for stride in strides)
        slowest_first = sorted(range(a.ndim), key=lambda axis: -abs(strides[axis]))
        steps, dense = [], a.itemsize
        for axis in reversed(slowest_first):
            if a.size == 0 or repeated[axis] or a.shape[axis] == 1:
                steps.insert(0, 1)
                continue
            step = 1 if abs(strides[axis]) == dense else 2
            steps.insert(0, step if strides[axis] > 0 else -step)
            dense = abs(strides[axis]) * a.shape[axis]
        order = tuple(slowest_first.index(axis) for axis in range(a.ndim))
        return cls(tuple(steps), order, a.shape, repeated)

    def store(self, values: np.ndarray) -> np.ndarray:
        """The C-ordered array from which the recipe gives `values`."""
        stored = values[..., *(slice(1 if repeated else None) for repeated in self.repeated)]
        stored = stored.transpose(np.argsort(self.order))
        for axis, step in enumerate(self.steps):
            if step != 1:
                stored = (np.flip(stored, axis) if step < 0 else stored).repeat(abs(step), axis)
        return np.asarray(stored, order="C")

    def arrange(self, values: np.ndarray) -> np.ndarray:
        """`values` in this layout."""
        stepped = self.store(values)[..., *(slice(None, None, step) for step in self.steps)]
        return np.broadcast_to(stepped.transpose(self.order), self.shape)
