"""Prints what JAX computes, in float64, as the constants of jax_test.cc."""

import jax
import jax.numpy as jnp
from jax import Array, lax


def pattern(frequency: float, *shape: int) -> Array:
    count = jnp.zeros(shape).size
    return jnp.cos(frequency * jnp.arange(1.0, count + 1) ** 2).reshape(shape)


def show(name: str, value: Array) -> None:
    numbers = ", ".join(f"{x:.13g}" for x in value.ravel().tolist())
    print(f"const std::vector<double> {name} = {{{numbers}}};")


def kalman_loss(transition: Array, process_noise: Array, sensor_noise: Array) -> Array:
    sensor = pattern(0.7, 2, 4)

    def step(belief: tuple[Array, Array], reading: Array) -> tuple[tuple[Array, Array], Array]:
        mean = transition @ belief[0]
        covariance = transition @ belief[1] @ transition.T + jnp.diag(process_noise)
        spread = sensor @ covariance @ sensor.T + jnp.diag(sensor_noise)
        surprise = reading - sensor @ mean
        gain = jnp.linalg.solve(spread, sensor @ covariance).T
        loss = surprise @ jnp.linalg.solve(spread, surprise) + jnp.log(jnp.linalg.det(spread))
        return (mean + gain @ surprise, covariance - gain @ spread @ gain.T), loss / 2

    return lax.scan(step, (jnp.zeros(4), jnp.eye(4)), pattern(0.1, 50, 2))[1].sum()


def potential(q: Array) -> Array:
    return jnp.log1p(jnp.exp(-(pattern(0.3, 20, 3) @ q))).sum() + 0.5 * (q @ q)


def hmc_step(position: Array, momentum: Array, dt: Array, uniform: Array) -> tuple[Array, Array]:
    def leapfrog(_: Array, state: tuple[Array, Array]) -> tuple[Array, Array]:
        q, p = state
        p -= dt / 2 * jax.grad(potential)(q)
        q += dt * p
        return q, p - dt / 2 * jax.grad(potential)(q)

    q, p = lax.fori_loop(0, 12, leapfrog, (position, momentum))
    lost = potential(position) + 0.5 * (momentum @ momentum) - potential(q) - 0.5 * (p @ p)
    return lax.cond(jnp.log(uniform) < lost, lambda: q, lambda: position), lost


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    print(f"// From JAX {jax.__version__}.")
    model = 0.8 * jnp.eye(4) + 0.1 * pattern(0.2, 4, 4), jnp.arange(1.0, 5) / 10, jnp.ones(2) / 2
    loss, gradients = jax.value_and_grad(kalman_loss, (0, 1, 2))(*model)
    show("kKalmanLoss", loss)
    for name, gradient in zip(
        ["Transition", "ProcessNoise", "SensorNoise"], gradients, strict=True
    ):
        show(f"kBy{name}", gradient)

    def chains(dt: Array) -> tuple[Array, Array]:
        uniforms = jnp.array([0.5, 0.5, 0.99])
        return jax.vmap(hmc_step)(pattern(0.4, 3, 3), pattern(0.9, 3, 3), dt, uniforms)

    dt = jnp.array([0.1, 0.45, 0.3])
    positions, lost = chains(dt)
    show("kPositions", positions)
    show("kEnergyLost", lost)
    show("kByStepSize", jax.grad(lambda dt: chains(dt)[0].sum())(dt))


if __name__ == "__main__":
    main()
