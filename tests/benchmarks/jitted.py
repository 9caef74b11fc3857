"""A function under `jax.jit`, bound to its inputs."""

from collections.abc import Callable, Sequence
from typing import Any

import jax


class Jitted:
    """An `int` among the inputs is static, and the others are put on the device.

    The first `state_count` inputs are donated to each call, and replaced by its first results.
    """

    def __init__(
        self, function: Callable[..., Any], inputs: Sequence[Any], state_count: int = 0
    ) -> None:
        static = [i for i, x in enumerate(inputs) if isinstance(x, int)]
        donated = tuple(range(state_count))
        self._function = jax.jit(function, static_argnums=static, donate_argnums=donated)
        self._arguments = [
            x if isinstance(x, int) else jax.tree.map(jax.numpy.array, x) for x in inputs
        ]
        self._state_count = state_count
        jax.block_until_ready(self._arguments)

    def queue(self) -> tuple[Any, ...]:
        """Calls the function, without waiting for its results."""
        results: tuple[Any, ...] = self._function(*self._arguments)
        self._arguments[: self._state_count] = results[: self._state_count]
        return results

    def peak_bytes(self) -> int:
        """What XLA sets aside for a call, besides the inputs."""
        plan: Any = self._function.lower(*self._arguments).compile().memory_analysis()
        return int(plan.temp_size_in_bytes + plan.output_size_in_bytes - plan.alias_size_in_bytes)
