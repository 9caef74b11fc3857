"""The programs in NumPy, with gradients by hand. The C++ of each says what it computes."""

import functools
import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

VERSION = np.__version__
HEAD_WIDTH = 48

Array = Any
Results = tuple[Array, ...]


def bind(twin: Callable[..., Results], inputs: list[Any]) -> Callable[[], Results]:
    return functools.partial(twin, *inputs)


def normal_cdf(x: Array) -> Array:
    """NumPy has no erf. This is Abramowitz and Stegun's 26.2.17."""
    t = 1 / (1 + 0.2316419 * np.abs(x))
    series = 1.781477937 + t * (-1.821255978 + t * 1.330274429)
    series = t * (0.319381530 + t * (-0.356563782 + t * series))
    tail = series * np.exp(-0.5 * x * x) / math.sqrt(2 * math.pi)
    return np.where(x > 0, 1 - tail, tail)


def black_scholes(spot: Array, strike: Array, years: Array) -> Results:
    spread = 0.3 * np.sqrt(years)
    d1 = (np.log(spot / strike) + 0.02 * years) / spread + 0.5 * spread
    discounted = strike * np.exp(-0.02 * years)
    delta = normal_cdf(d1)
    call = spot * delta - discounted * normal_cdf(d1 - spread)
    return call, call - spot + discounted, delta


def mandelbrot(re: Array, im: Array, steps: int) -> Results:
    x, y, count = re, im, np.zeros(re.shape, np.int32)
    for _ in range(steps):
        xx, yy = x * x, y * y
        inside = xx + yy <= 4
        x, y = np.where(inside, xx - yy + re, x), np.where(inside, 2 * x * y + im, y)
        count += inside
    return count, x * x + y * y


def adam(weights: Array, mean: Array, square: Array, step: Array, gradient: Array) -> Results:
    step += 1
    mean *= 0.9
    mean += 0.1 * gradient
    square *= 0.999
    square += 0.001 * gradient * gradient
    weights -= 1e-3 / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return weights, mean, square, step


def heat(u: Array, steps: int) -> Results:
    u = u.copy()
    for _ in range(steps):
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        u[1:-1, 1:-1] += 0.2 * (around - 4 * u[1:-1, 1:-1])
    return (u,)


def wave(u: Array, v: Array, steps: int) -> Results:
    u, v = u.copy(), v.copy()
    for _ in range(steps):
        around = np.roll(u, 1, 0) + np.roll(u, -1, 0) + np.roll(u, 1, 1) + np.roll(u, -1, 1)
        v += 0.1 * (around - 4 * u)
        u += 0.1 * v
    return u, v


def slope(field: Array, axis: int) -> Array:
    return 0.5 * (np.roll(field, -1, axis) - np.roll(field, 1, axis))


def shallow_water(h: Array, u: Array, v: Array, steps: int) -> Results:
    h, u, v = h.copy(), u.copy(), v.copy()
    for _ in range(steps):
        du = u * slope(u, 1) + v * slope(u, 0) + 9.81 * slope(h, 1)
        dv = u * slope(v, 1) + v * slope(v, 0) + 9.81 * slope(h, 0)
        u -= 0.05 * du
        v -= 0.05 * dv
        h -= 0.05 * (slope(h * u, 1) + slope(h * v, 0))
    return h, u, v


def smooth_down(x: Array) -> Array:
    return 0.25 * (x[:-2] + 2 * x[1:-1] + x[2:])


def smooth_across(x: Array) -> Array:
    return 0.25 * (x[:, :-2] + 2 * x[:, 1:-1] + x[:, 2:])


def edges(image: Array) -> Results:
    blurred = smooth_across(smooth_down(np.pad(image, 2, "edge")))
    dx = smooth_down(blurred[:, 2:] - blurred[:, :-2])
    dy = smooth_across(blurred[2:] - blurred[:-2])
    return (np.sqrt(dx * dx + dy * dy),)


def luminance(image: Array, weights: Array) -> Results:
    return (np.clip(image @ weights, 0, 1),)


def squared_lengths(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)[:, None]


def orbits(position: Array, velocity: Array, steps: int) -> Results:
    position, velocity = position.copy(), velocity.copy()
    for _ in range(steps):
        squared = squared_lengths(position) + 0.1
        velocity -= position * (0.05 / (squared * np.sqrt(squared)))
        position += 0.05 * velocity
    return position, velocity


def quaternions(q: Array, vectors: Array) -> Results:
    unit = q / np.sqrt(squared_lengths(q))
    real, axis = unit[:, :1], unit[:, 1:]
    twice = 2 * np.cross(axis, vectors)
    return (vectors + real * twice + np.cross(axis, twice),)


def skinning(positions: Array, weights: Array) -> Results:
    return (np.einsum("vb,vbi->vi", weights, positions) / weights.sum(1, keepdims=True),)


def lorenz_slope(state: Array) -> Array:
    x, y, z = state
    return np.array([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])


def lorenz(state: Array, steps: int) -> Results:
    dt = 0.004
    for _ in range(steps):
        k1 = lorenz_slope(state)
        k2 = lorenz_slope(state + dt / 2 * k1)
        k3 = lorenz_slope(state + dt / 2 * k2)
        k4 = lorenz_slope(state + dt * k3)
        state = state + dt / 6 * (k1 + 2 * (k2 + k3) + k4)
    return (state,)


def hmc(x: Array, position: Array, momenta: Array, slack: Array, steps: int) -> Results:
    def energy(q: Array, p: Array) -> Array:
        return np.log1p(np.exp(-(x @ q))).sum() + 0.5 * (q @ q) + 0.5 * (p @ p)

    dt, samples = 0.15, []
    for p, allowed in zip(momenta, slack, strict=True):
        q = position
        limit = energy(q, p) + allowed
        for _ in range(steps):
            q = q + dt / 2 * p
            p = p - dt * (q - (1 / (1 + np.exp(x @ q))) @ x)
            q = q + dt / 2 * p
        if energy(q, p) < limit:
            position = q
        samples.append(position)
    return (np.stack(samples),)


def pendulum_gradient(stiffness: Array, damping: Array, start: Array, steps: int) -> Results:
    dt, angle, speed, history = 0.01, start, np.zeros_like(start), []
    for _ in range(steps):
        sine = np.sin(angle)
        history.append((angle, sine, speed))
        speed = speed - dt * (stiffness * sine + damping * speed)
        angle = angle + dt * speed
    by_angle = 2 * angle
    by_speed, by_stiffness, by_damping = np.zeros((3, len(start)), start.dtype)
    for angle, sine, speed in reversed(history):
        by_speed += dt * by_angle
        by_force = -dt * by_speed
        by_stiffness += by_force * sine
        by_damping += by_force * speed
        by_angle += by_force * stiffness * np.cos(angle)
        by_speed += by_force * damping
    return by_stiffness, by_damping


def kalman_step(
    a: Array, q: Array, h: Array, r: Array, belief: Results, reading: Array
) -> tuple[Results, Results]:
    """The next belief, and the values on the way that the loss and its gradient need."""
    mean, covariance = a @ belief[0], a @ belief[1] @ a.T + q
    cross, seen = covariance @ h.T, h @ covariance
    precision = np.linalg.inv(h @ cross + r)
    gain, surprise = cross @ precision, reading - h @ mean
    belief = mean + gain @ surprise, covariance - gain @ seen
    return belief, (cross, seen, precision, gain, surprise)


def kalman(a: Array, q: Array, h: Array, r: Array, readings: Array) -> Results:
    belief: Results = np.zeros(len(a), a.dtype), np.eye(len(a), dtype=a.dtype)
    means, losses = [], []
    for reading in readings:
        belief, (_, _, precision, _, surprise) = kalman_step(a, q, h, r, belief, reading)
        means.append(belief[0])
        losses.append(surprise @ (precision @ surprise) - np.log(np.linalg.det(precision)))
    return np.stack(means), 0.5 * np.stack(losses)


def kalman_gradient(a: Array, q: Array, h: Array, r: Array, readings: Array) -> Results:
    belief: Results = np.zeros(len(a), a.dtype), np.eye(len(a), dtype=a.dtype)
    history = []
    for reading in readings:
        before = belief
        belief, saved = kalman_step(a, q, h, r, belief, reading)
        history.append((*before, *saved))
    by_mean, by_covariance, by_a, by_q, by_r = map(np.zeros_like, (*belief, a, q, r))
    for mean, covariance, cross, seen, precision, gain, surprise in reversed(history):
        by_gain = np.outer(by_mean, surprise) - by_covariance @ seen.T
        by_precision = cross.T @ by_gain + 0.5 * np.outer(surprise, surprise)
        by_spread = 0.5 * precision.T - precision.T @ by_precision @ precision.T
        by_cross = by_gain @ precision.T + h.T @ by_spread
        by_mean = by_mean - (by_mean @ gain + precision @ surprise) @ h
        by_covariance = by_covariance - h.T @ (gain.T @ by_covariance) + by_cross @ h
        by_a += np.outer(by_mean, mean) + (by_covariance + by_covariance.T) @ a @ covariance
        by_q += by_covariance
        by_r += by_spread
        by_mean, by_covariance = by_mean @ a, a.T @ by_covariance @ a
    return by_a, by_q, by_r


def embedding_bag(table: Array, ids: Array) -> Results:
    return (table[ids].mean(1),)


def embedding_gradient(table: Array, ids: Array, targets: Array) -> Results:
    gradient = np.zeros_like(table)
    np.add.at(gradient, ids, 2 * (table[ids] - targets))
    return (gradient,)


def group_by(keys: Array, values: Array, prior: Array) -> Results:
    counts = np.bincount(keys, minlength=prior.size)
    sums = np.bincount(keys, values, prior.size)
    means = ((sums + 10 * prior) / (counts + 10)).astype(np.float32)
    return means, values - means[keys]


def cloud_in_cell(grid: Array, x: Array, y: Array, mass: Array) -> Results:
    width = grid.shape[1]
    cell = y.astype(np.intp) * width + x.astype(np.intp)
    right, lower = x - np.floor(x), mass * (y - np.floor(y))
    upper, left = mass - lower, 1 - right
    shares = {0: upper * left, 1: upper * right, width: lower * left, width + 1: lower * right}
    total = grid.flatten()
    for offset, share in shares.items():
        np.add.at(total, cell + offset, share)
    return (total.reshape(grid.shape),)


def kmeans(points: Array, centres: Array) -> Results:
    labels = ((centres * centres).sum(1) - 2 * (points @ centres.T)).argmin(1)
    members = np.eye(len(centres), dtype=points.dtype)[labels]
    return members.T @ points / np.maximum(members.sum(0), 1)[:, None], labels


def softmax(x: Array) -> Array:
    exps = np.exp(x - x.max(-1, keepdims=True))
    exps /= exps.sum(-1, keepdims=True)
    return exps


def mlp_step(w1: Array, b1: Array, w2: Array, b2: Array, x: Array, labels: Array) -> Results:
    hidden = np.maximum(x @ w1 + b1, 0)
    by_logits = softmax(hidden @ w2 + b2)
    chosen = np.arange(len(x)), labels
    loss = -np.log(by_logits[chosen]).mean()
    by_logits[chosen] -= 1
    by_logits /= len(x)
    by_hidden = (by_logits @ w2.T) * (hidden > 0)
    w1 -= 0.05 * (x.T @ by_hidden)
    b1 -= 0.05 * by_hidden.sum(0)
    w2 -= 0.05 * (hidden.T @ by_logits)
    b2 -= 0.05 * by_logits.sum(0)
    return w1, b1, w2, b2, loss


def rms_norm(x: Array) -> Array:
    return x / np.sqrt(np.mean(x * x) + 1e-5)


def next_token(x: Array, head: Array, *layers: Array) -> Results:
    for qkv, out, gate_and_up, down, keys, values in itertools.batched(layers, 6, strict=True):
        q, k, v = (rms_norm(x) @ qkv).reshape(3, -1, 1, HEAD_WIDTH)
        q = q / math.sqrt(HEAD_WIDTH)
        shares = softmax(np.concatenate([q @ keys.mT, q @ k.mT], 2))
        x = x + (shares[..., :-1] @ values + shares[..., -1:] * v).reshape(1, -1) @ out
        gate, up = (rms_norm(x) @ gate_and_up).reshape(2, 1, -1)
        x = x + (gate / (1 + np.exp(-gate)) * up) @ down
    return (rms_norm(x) @ head,)


def causal_shares(q: Array, k: Array) -> Array:
    scores = (q / math.sqrt(q.shape[-1])) @ k.mT
    return softmax(np.where(np.tri(q.shape[-2], dtype=bool), scores, -np.inf))


def attention(q: Array, k: Array, v: Array) -> Results:
    return (causal_shares(q, k) @ v,)


def attention_backward(q: Array, k: Array, v: Array, shares: Array, by_mixed: Array) -> Results:
    by_shares = by_mixed @ v.mT
    by_scores = shares * (by_shares - np.vecdot(by_shares, shares)[..., None])
    scale = 1 / math.sqrt(q.shape[-1])
    return scale * (by_scores @ k), scale * (by_scores.mT @ q), shares.mT @ by_mixed


def attention_gradient(q: Array, k: Array, v: Array) -> Results:
    shares = causal_shares(q, k)
    return attention_backward(q, k, v, shares, 2 * (shares @ v))


def layer_norm(x: Array) -> tuple[Array, Array]:
    """Also gives the deviation, for the gradient."""
    centred = x - x.mean(-1, keepdims=True)
    deviation = np.sqrt(np.mean(centred * centred, -1, keepdims=True) + 1e-5)
    return centred / deviation, deviation


def block(tokens: Array, weights: tuple[Array, ...]) -> tuple[Array, Callable[[Array], Results]]:
    """The output, and a function from its cotangent to those of the weights."""
    w_qkv, w_out, w_up, w_down = weights
    batch, length, width = tokens.shape
    x = tokens.reshape(-1, width)
    normed, _ = layer_norm(x)
    q, k, v = (normed @ w_qkv).reshape(batch, length, 3, -1, HEAD_WIDTH).transpose(2, 0, 3, 1, 4)
    shares = causal_shares(q, k)
    mixed = (shares @ v).swapaxes(1, 2).reshape(x.shape)
    x = x + mixed @ w_out
    renormed, deviation = layer_norm(x)
    up = renormed @ w_up
    tanh = np.tanh(0.7978846 * (up + 0.044715 * up * up * up))
    hidden = 0.5 * up * (1 + tanh)

    def backward(by_output: Array) -> Results:
        by_output = by_output.reshape(x.shape)
        inner_slope = 0.7978846 * (1 + 3 * 0.044715 * up * up)
        by_up = (by_output @ w_down.T) * (0.5 * (1 + tanh + up * (1 - tanh * tanh) * inner_slope))
        by_norm = by_up @ w_up.T
        along = renormed * np.mean(by_norm * renormed, -1, keepdims=True)
        by_x = by_output + (by_norm - by_norm.mean(-1, keepdims=True) - along) / deviation
        by_mixed = (by_x @ w_out.T).reshape(batch, length, -1, HEAD_WIDTH).swapaxes(1, 2)
        by_qkv = np.stack(attention_backward(q, k, v, shares, by_mixed))
        by_qkv = by_qkv.transpose(1, 3, 0, 2, 4).reshape(len(x), -1)
        return normed.T @ by_qkv, mixed.T @ by_x, renormed.T @ by_up, hidden.T @ by_output

    return (x + hidden @ w_down).reshape(tokens.shape), backward


def transformer(x: Array, *weights: Array) -> Results:
    return (block(x, weights)[0],)


def transformer_gradient(x: Array, *weights: Array) -> Results:
    output, backward = block(x, weights)
    return backward(2 * output)


def windows(x: Array, taps: int) -> Array:
    """The axes are batch, channel, the window's two, row and column."""
    margin = (taps // 2, taps // 2)
    return sliding_window_view(np.pad(x, ((0, 0), (0, 0), margin, margin)), x.shape[2:], (2, 3))


def columns(x: Array) -> Array:
    return windows(x, 3).reshape(len(x), -1, x[0, 0].size)


def conv_3x3(x: Array, weight: Array, bias: Array) -> Results:
    y = weight.reshape(len(weight), -1) @ columns(x) + bias[:, None]
    return (np.maximum(y, 0).reshape(x.shape),)


def conv_gradient(x: Array, weight: Array, bias: Array) -> Results:
    patches = columns(x)
    by_y = 2 * (weight.reshape(len(weight), -1) @ patches + bias[:, None])
    flipped = weight[:, :, ::-1, ::-1].swapaxes(0, 1).reshape(len(weight), -1)
    by_x = (flipped @ columns(by_y.reshape(x.shape))).reshape(x.shape)
    return by_x, (by_y @ patches.mT).sum(0).reshape(weight.shape), by_y.sum((0, 2))


def depthwise(x: Array, weight: Array, bias: Array) -> Results:
    y = np.einsum("ncijhw,cij->nchw", windows(x, 3), weight[:, 0])
    return (np.maximum(y + bias[:, None, None], 0),)


def one_channel(image: Array, taps: Array) -> Results:
    return (np.einsum("ncijhw,ij->nchw", windows(image, taps.shape[-1]), taps[0, 0]),)


def solve_4x4(a: Array, b: Array) -> Results:
    return (np.linalg.solve(a, b),)


def inverse_3x3(a: Array) -> Results:
    return np.linalg.inv(a), np.linalg.det(a)


def cholesky_6x6(covariance: Array, noise: Array) -> Results:
    return (np.linalg.cholesky(covariance) @ noise,)


def solve(a: Array, b: Array) -> Results:
    return (np.linalg.solve(a, b),)


def cholesky(a: Array) -> Results:
    return (np.linalg.cholesky(a),)


def covariance(a: Array, b: Array) -> Array:
    return np.exp(a @ b.T - 0.5 * (squared_lengths(a) + squared_lengths(b).T))


def gaussian_process(x: Array, y: Array, queries: Array) -> Results:
    cross = covariance(x, queries)
    weights = np.linalg.solve(covariance(x, x) + 0.1 * np.eye(len(x), dtype=x.dtype), cross)
    return y @ weights, 1 - (cross * weights).sum(0)


def eigh(a: Array) -> Results:
    values, vectors = np.linalg.eigh(a)
    return values, (vectors / np.sqrt(values)) @ vectors.T


def svd(a: Array) -> Results:
    u, s, vh = np.linalg.svd(a, full_matrices=False)
    return s, (u * np.maximum(s - 1, 0)) @ vh


def long_fft(z: Array) -> Results:
    return (np.fft.fft(z),)


prime_fft = long_fft


def image_fft(z: Array) -> Results:
    return (np.fft.fft2(z),)


def spectrogram(frames: Array, window: Array) -> Results:
    return (np.abs(np.fft.rfft(frames * window)),)


def spectral_solver(u: Array, decay: Array, steps: int) -> Results:
    for _ in range(steps):
        u = np.fft.irfft2(decay * np.fft.rfft2(u + 0.5 * (u - u * u * u)))
    return (u,)
