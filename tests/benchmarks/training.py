"""The rows of rows.cc that differentiate, written as each framework's users would.

Those of TRAINING take the row's inputs, and return the peer's version and the call to time.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tests.benchmarks.jitted import Jitted

Prepared = tuple[str, Callable[[], Any]]


def pytorch_train_step(
    x: Any, scores: Any, w1: Any, w2: Any, *, transform: Callable[[Any], Any] = lambda step: step
) -> Prepared:
    """`transform` may compile the step."""
    import torch

    hidden, out = torch.nn.Linear(784, 256), torch.nn.Linear(256, 10)
    for layer, weight in [(hidden, w1), (out, w2)]:
        layer.weight.data = torch.tensor(weight) * 0.03
        layer.bias.data.zero_()
    net = torch.nn.Sequential(hidden, torch.nn.ReLU(), out)
    adam = torch.optim.Adam(net.parameters(), fused=True)
    images, labels = torch.tensor(x), torch.tensor(scores.argmax(1))

    @transform
    def step() -> Any:
        adam.zero_grad()
        loss = torch.nn.functional.cross_entropy(net(images), labels)
        loss.backward()
        adam.step()
        return loss.detach()

    step()
    return torch.__version__, step


def jax_trainer(x: Any, scores: Any, w1: Any, w2: Any) -> "Jitted":
    """It has taken the first step. Each call gives the next state, and the loss."""
    import jax
    import jax.numpy as jnp

    from tests.benchmarks.jitted import Jitted

    def loss(weights: Any, images: Any, labels: Any) -> Any:
        w1, b1, w2, b2 = weights
        logits = jax.nn.relu(images @ w1 + b1) @ w2 + b2
        return -jnp.take_along_axis(jax.nn.log_softmax(logits), labels[:, None], 1).mean()

    def update(state: Any, images: Any, labels: Any) -> Any:
        weights, means, squares, count = state
        value, gradients = jax.value_and_grad(loss)(weights, images, labels)
        count += 1
        means = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, means, gradients)
        squares = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, squares, gradients)
        rate, correction = 1e-3 / (1 - 0.9**count), 1 / (1 - 0.999**count)
        weights = jax.tree.map(
            lambda w, m, v: w - rate * m / (jnp.sqrt(v * correction) + 1e-8),
            weights,
            means,
            squares,
        )
        return (weights, means, squares, count), value

    weights = [jnp.array(w1.T * 0.03), jnp.zeros(256), jnp.array(w2.T * 0.03), jnp.zeros(10)]
    means, squares = (jax.tree.map(jnp.zeros_like, weights) for _ in range(2))
    state = (weights, means, squares, jnp.float32(0))
    trainer = Jitted(update, [state, x, scores.argmax(1)], state_count=1)
    jax.block_until_ready(trainer.queue())
    return trainer


def jax_train_step(*inputs: Any) -> Prepared:
    import jax

    trainer = jax_trainer(*inputs)
    return jax.__version__, lambda: trainer.queue()[1].block_until_ready()


def pytorch_grad_scalar(start: Any) -> Prepared:
    import torch

    def gradient() -> Any:
        y = x = torch.tensor(start, requires_grad=True)
        for _ in range(5000):
            y = y * 0.9999 + 0.001
        return torch.autograd.grad(y, x)[0]

    return torch.__version__, gradient


TRAINING: dict[str, dict[str, Callable[..., Prepared]]] = {
    "train_step": {"PyTorch": pytorch_train_step, "JAX": jax_train_step},
    "grad_scalar": {"PyTorch": pytorch_grad_scalar},
}
