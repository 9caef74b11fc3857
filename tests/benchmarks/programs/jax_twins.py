"""The programs in JAX, each jitted whole. The C++ of each says what it computes."""

import math
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.scipy.linalg import cho_factor, cho_solve
from jax.scipy.special import erf

from tests.benchmarks.jitted import Jitted

VERSION = jax.__version__
HEAD_WIDTH = 48
# How many of a program's inputs are donated, and replaced by its first results.
STATE_COUNTS = {"adam": 4, "mlp_step": 4}

Results = tuple[Array, ...]


def jitted(twin: Callable[..., Results], inputs: list[Any]) -> Jitted:
    return Jitted(twin, inputs, STATE_COUNTS.get(twin.__name__, 0))


def bind(twin: Callable[..., Results], inputs: list[Any]) -> Callable[[], Results]:
    queue = jitted(twin, inputs).queue
    return lambda: jax.block_until_ready(queue())


def iterate(step: Callable[..., Results], steps: int, *state: Array) -> Results:
    return tuple(lax.scan(lambda carried, _: (step(*carried), None), state, length=steps)[0])


def normal_cdf(x: Array) -> Array:
    return 0.5 + 0.5 * erf(x / math.sqrt(2))


def black_scholes(spot: Array, strike: Array, years: Array) -> Results:
    spread = 0.3 * jnp.sqrt(years)
    d1 = (jnp.log(spot / strike) + 0.02 * years) / spread + 0.5 * spread
    discounted = strike * jnp.exp(-0.02 * years)
    delta = normal_cdf(d1)
    call = spot * delta - discounted * normal_cdf(d1 - spread)
    return call, call - spot + discounted, delta


def mandelbrot(re: Array, im: Array, steps: int) -> Results:
    def step(x: Array, y: Array, count: Array) -> Results:
        xx, yy = x * x, y * y
        inside = xx + yy <= 4
        x, y = jnp.where(inside, xx - yy + re, x), jnp.where(inside, 2 * x * y + im, y)
        return x, y, count + inside

    x, y, count = iterate(step, steps, re, im, jnp.zeros(re.shape, jnp.int32))
    return count, x * x + y * y


def adam(weights: Array, mean: Array, square: Array, step: Array, gradient: Array) -> Results:
    step += 1
    mean = 0.9 * mean + 0.1 * gradient
    square = 0.999 * square + 0.001 * gradient * gradient
    weights -= 1e-3 / (1 - 0.9**step) * mean / (jnp.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return weights, mean, square, step


def heat(u: Array, steps: int) -> Results:
    def step(u: Array) -> Results:
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        return (u + jnp.pad(0.2 * (around - 4 * u[1:-1, 1:-1]), 1),)

    return iterate(step, steps, u)


def wave(u: Array, v: Array, steps: int) -> Results:
    def step(u: Array, v: Array) -> Results:
        around = jnp.roll(u, 1, 0) + jnp.roll(u, -1, 0) + jnp.roll(u, 1, 1) + jnp.roll(u, -1, 1)
        v += 0.1 * (around - 4 * u)
        return u + 0.1 * v, v

    return iterate(step, steps, u, v)


def slope(field: Array, axis: int) -> Array:
    return 0.5 * (jnp.roll(field, -1, axis) - jnp.roll(field, 1, axis))


def shallow_water(h: Array, u: Array, v: Array, steps: int) -> Results:
    def step(h: Array, u: Array, v: Array) -> Results:
        du = u * slope(u, 1) + v * slope(u, 0) + 9.81 * slope(h, 1)
        dv = u * slope(v, 1) + v * slope(v, 0) + 9.81 * slope(h, 0)
        u, v = u - 0.05 * du, v - 0.05 * dv
        return h - 0.05 * (slope(h * u, 1) + slope(h * v, 0)), u, v

    return iterate(step, steps, h, u, v)


def smooth_down(x: Array) -> Array:
    return 0.25 * (x[:-2] + 2 * x[1:-1] + x[2:])


def smooth_across(x: Array) -> Array:
    return 0.25 * (x[:, :-2] + 2 * x[:, 1:-1] + x[:, 2:])


def edges(image: Array) -> Results:
    blurred = smooth_across(smooth_down(jnp.pad(image, 2, "edge")))
    dx = smooth_down(blurred[:, 2:] - blurred[:, :-2])
    dy = smooth_across(blurred[2:] - blurred[:-2])
    return (jnp.sqrt(dx * dx + dy * dy),)


def luminance(image: Array, weights: Array) -> Results:
    return (jnp.clip(image @ weights, 0, 1),)


def orbits(position: Array, velocity: Array, steps: int) -> Results:
    def step(position: Array, velocity: Array) -> Results:
        squared = jnp.sum(position * position, 1, keepdims=True) + 0.1
        velocity -= position * (0.05 / (squared * jnp.sqrt(squared)))
        return position + 0.05 * velocity, velocity

    return iterate(step, steps, position, velocity)


def quaternions(q: Array, vectors: Array) -> Results:
    unit = q / jnp.linalg.norm(q, axis=1, keepdims=True)
    real, axis = unit[:, :1], unit[:, 1:]
    twice = 2 * jnp.cross(axis, vectors)
    return (vectors + real * twice + jnp.cross(axis, twice),)


def skinning(positions: Array, weights: Array) -> Results:
    return (jnp.einsum("vb,vbi->vi", weights, positions) / weights.sum(1, keepdims=True),)


def lorenz_slope(state: Array) -> Array:
    x, y, z = state
    return jnp.stack([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])


def lorenz(state: Array, steps: int) -> Results:
    def step(state: Array, dt: float = 0.004) -> Results:
        k1 = lorenz_slope(state)
        k2 = lorenz_slope(state + dt / 2 * k1)
        k3 = lorenz_slope(state + dt / 2 * k2)
        k4 = lorenz_slope(state + dt * k3)
        return (state + dt / 6 * (k1 + 2 * (k2 + k3) + k4),)

    return iterate(step, steps, state)


def hmc(x: Array, position: Array, momenta: Array, slack: Array, steps: int) -> Results:
    def potential(q: Array) -> Array:
        return jnp.log1p(jnp.exp(-(x @ q))).sum() + 0.5 * (q @ q)

    def energy(q: Array, p: Array) -> Array:
        return potential(q) + 0.5 * (p @ p)

    def leapfrog(q: Array, p: Array, dt: float = 0.15) -> Results:
        q += dt / 2 * p
        p -= dt * jax.grad(potential)(q)
        return q + dt / 2 * p, p

    def draw(position: Array, noise: Results) -> Results:
        momentum, allowed = noise
        q, p = iterate(leapfrog, steps, position, momentum)
        position = jnp.where(energy(q, p) < energy(position, momentum) + allowed, q, position)
        return position, position

    return (lax.scan(draw, position, (momenta, slack))[1],)


def pendulum_gradient(stiffness: Array, damping: Array, start: Array, steps: int) -> Results:
    def loss(k: Array, c: Array) -> Array:
        def step(angle: Array, speed: Array) -> Results:
            speed -= 0.01 * (k * jnp.sin(angle) + c * speed)
            return angle + 0.01 * speed, speed

        angle, _ = iterate(step, steps, start, jnp.zeros_like(start))
        return jnp.sum(angle * angle)

    return tuple(jax.grad(loss, (0, 1))(stiffness, damping))


def kalman(a: Array, q: Array, h: Array, r: Array, readings: Array) -> Results:
    def step(belief: Results, reading: Array) -> tuple[Results, Results]:
        mean, covariance = a @ belief[0], a @ belief[1] @ a.T + q
        cross = covariance @ h.T
        spread = h @ cross + r
        precision = jnp.linalg.inv(spread)
        gain, surprise = cross @ precision, reading - h @ mean
        mean += gain @ surprise
        loss = surprise @ (precision @ surprise) + jnp.log(jnp.linalg.det(spread))
        return (mean, covariance - gain @ (h @ covariance)), (mean, 0.5 * loss)

    return tuple(lax.scan(step, (jnp.zeros(len(a)), jnp.eye(len(a))), readings)[1])


def kalman_gradient(*inputs: Array) -> Results:
    return tuple(jax.grad(lambda *x: kalman(*x)[1].sum(), (0, 1, 3))(*inputs))


def embedding_bag(table: Array, ids: Array) -> Results:
    return (table[ids].mean(1),)


def embedding_gradient(table: Array, ids: Array, targets: Array) -> Results:
    return (jax.grad(lambda t: jnp.square(t[ids] - targets).sum())(table),)


def group_by(keys: Array, values: Array, prior: Array) -> Results:
    counts = jnp.bincount(keys, length=prior.size)
    means = (jax.ops.segment_sum(values, keys, prior.size) + 10 * prior) / (counts + 10)
    return means, values - means[keys]


def cloud_in_cell(grid: Array, x: Array, y: Array, mass: Array) -> Results:
    width = grid.shape[1]
    cell = y.astype(jnp.int32) * width + x.astype(jnp.int32)
    right, lower = x - jnp.floor(x), mass * (y - jnp.floor(y))
    upper, left = mass - lower, 1 - right
    shares = {0: upper * left, 1: upper * right, width: lower * left, width + 1: lower * right}
    total = grid.ravel()
    for offset, share in shares.items():
        total = total.at[cell + offset].add(share)
    return (total.reshape(grid.shape),)


def kmeans(points: Array, centres: Array) -> Results:
    labels = ((centres * centres).sum(1) - 2 * (points @ centres.T)).argmin(1)
    counts = jnp.maximum(jnp.bincount(labels, length=len(centres)), 1)
    return jax.ops.segment_sum(points, labels, len(centres)) / counts[:, None], labels


def mlp_step(w1: Array, b1: Array, w2: Array, b2: Array, x: Array, labels: Array) -> Results:
    def loss(p: Results) -> Array:
        logits = jax.nn.relu(x @ p[0] + p[1]) @ p[2] + p[3]
        return -jnp.take_along_axis(jax.nn.log_softmax(logits), labels[:, None], 1).mean()

    weights = w1, b1, w2, b2
    value, gradients = jax.value_and_grad(loss)(weights)
    return *jax.tree.map(lambda w, g: w - 0.05 * g, weights, gradients), value


def rms_norm(x: Array) -> Array:
    return x * lax.rsqrt(jnp.mean(x * x) + 1e-5)


def next_token(x: Array, head: Array, *layers: Array) -> Results:
    for first in range(0, len(layers), 6):
        qkv, out, gate_and_up, down, keys, values = layers[first : first + 6]
        q, k, v = (rms_norm(x) @ qkv).reshape(3, -1, 1, HEAD_WIDTH)
        q /= math.sqrt(HEAD_WIDTH)
        shares = jax.nn.softmax(jnp.concatenate([q @ keys.mT, q @ k.mT], 2))
        x += (shares[..., :-1] @ values + shares[..., -1:] * v).reshape(1, -1) @ out
        gate, up = (rms_norm(x) @ gate_and_up).reshape(2, 1, -1)
        x += (jax.nn.silu(gate) * up) @ down
    return (rms_norm(x) @ head,)


def attention(q: Array, k: Array, v: Array) -> Results:
    scores = q @ k.mT / math.sqrt(q.shape[-1])
    return (jax.nn.softmax(jnp.where(jnp.tri(q.shape[-2], dtype=bool), scores, -jnp.inf)) @ v,)


def attention_gradient(q: Array, k: Array, v: Array) -> Results:
    return tuple(jax.grad(lambda qkv: jnp.square(attention(*qkv)[0]).sum())((q, k, v)))


def transformer(x: Array, w_qkv: Array, w_out: Array, w_up: Array, w_down: Array) -> Results:
    qkv = (jax.nn.standardize(x, epsilon=1e-5) @ w_qkv).reshape(*x.shape[:2], 3, -1, HEAD_WIDTH)
    (mixed,) = attention(*qkv.transpose(2, 0, 3, 1, 4))
    x += mixed.swapaxes(1, 2).reshape(x.shape) @ w_out
    return (x + jax.nn.gelu(jax.nn.standardize(x, epsilon=1e-5) @ w_up) @ w_down,)


def transformer_gradient(x: Array, *weights: Array) -> Results:
    return tuple(jax.grad(lambda w: jnp.square(transformer(x, *w)[0]).sum())(weights))


def conv(x: Array, weight: Array, bias: Array, groups: int = 1) -> Array:
    y = lax.conv_general_dilated(x, weight, (1, 1), "SAME", feature_group_count=groups)
    return y + bias[:, None, None]


def conv_3x3(x: Array, weight: Array, bias: Array) -> Results:
    return (jax.nn.relu(conv(x, weight, bias)),)


def conv_gradient(x: Array, weight: Array, bias: Array) -> Results:
    return tuple(jax.grad(lambda p: jnp.square(conv(*p)).sum())((x, weight, bias)))


def depthwise(x: Array, weight: Array, bias: Array) -> Results:
    return (jax.nn.relu(conv(x, weight, bias, x.shape[1])),)


def one_channel(image: Array, taps: Array) -> Results:
    return (lax.conv(image, taps, (1, 1), "SAME"),)


def solve_4x4(a: Array, b: Array) -> Results:
    return (jnp.linalg.solve(a, b),)


def inverse_3x3(a: Array) -> Results:
    return jnp.linalg.inv(a), jnp.linalg.det(a)


def cholesky_6x6(covariance: Array, noise: Array) -> Results:
    return (jnp.linalg.cholesky(covariance, symmetrize_input=False) @ noise,)


def solve(a: Array, b: Array) -> Results:
    return (jnp.linalg.solve(a, b),)


def cholesky(a: Array) -> Results:
    return (jnp.linalg.cholesky(a, symmetrize_input=False),)


def covariance(a: Array, b: Array) -> Array:
    return jnp.exp(a @ b.T - 0.5 * ((a * a).sum(1, keepdims=True) + (b * b).sum(1)))


def gaussian_process(x: Array, y: Array, queries: Array) -> Results:
    cross = covariance(x, queries)
    weights = cho_solve(cho_factor(covariance(x, x) + 0.1 * jnp.eye(len(x)), lower=True), cross)
    return y @ weights, 1 - (cross * weights).sum(0)


def eigh(a: Array) -> Results:
    values, vectors = jnp.linalg.eigh(a, symmetrize_input=False)
    return values, (vectors * lax.rsqrt(values)) @ vectors.T


def svd(a: Array) -> Results:
    u, s, vh = jnp.linalg.svd(a, full_matrices=False)
    return s, (u * jnp.maximum(s - 1, 0)) @ vh


def long_fft(z: Array) -> Results:
    return (jnp.fft.fft(z),)


prime_fft = long_fft


def image_fft(z: Array) -> Results:
    return (jnp.fft.fft2(z),)


def spectrogram(frames: Array, window: Array) -> Results:
    return (jnp.abs(jnp.fft.rfft(frames * window)),)


def spectral_solver(u: Array, decay: Array, steps: int) -> Results:
    def step(u: Array) -> Results:
        return (jnp.fft.irfft2(decay * jnp.fft.rfft2(u + 0.5 * (u - u * u * u))),)

    return iterate(step, steps, u)
