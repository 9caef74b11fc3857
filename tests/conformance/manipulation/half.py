"""On some processors NumPy's quick sort leaves long float16 arrays out of order."""

from collections.abc import Callable
from typing import Any

import numpy as np


def via_float32(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, which sorts its first argument, with float16 widened on the way."""

    def narrow(result: Any) -> Any:
        if isinstance(result, tuple):
            return tuple(map(narrow, result))
        return result.astype(np.float16) if result.dtype == np.float32 else result

    def oracle(a: Any, *args: Any, **kwargs: Any) -> Any:
        if np.asarray(a).dtype != np.float16:
            return function(a, *args, **kwargs)
        return narrow(function(a.astype(np.float32), *args, **kwargs))

    return oracle
