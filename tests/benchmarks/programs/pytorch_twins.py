"""The programs in eager PyTorch with its fused functions. The C++ of each says what it computes."""

import functools
import math
from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.optim.adam import adam as adam_update

VERSION = torch.__version__
HEAD_WIDTH = 48

Results = tuple[Tensor, ...]


def bind(twin: Callable[..., Results], inputs: list[Any]) -> Callable[[], Results]:
    return functools.partial(twin, *(x if isinstance(x, int) else torch.tensor(x) for x in inputs))


def variables(*tensors: Tensor) -> list[Tensor]:
    return [tensor.detach().requires_grad_() for tensor in tensors]


def black_scholes(spot: Tensor, strike: Tensor, years: Tensor) -> Results:
    spread = 0.3 * years.sqrt()
    d1 = (torch.log(spot / strike) + 0.02 * years) / spread + 0.5 * spread
    discounted = strike * torch.exp(-0.02 * years)
    delta = torch.special.ndtr(d1)
    call = spot * delta - discounted * torch.special.ndtr(d1 - spread)
    return call, call - spot + discounted, delta


def mandelbrot(re: Tensor, im: Tensor, steps: int) -> Results:
    x, y, count = re, im, torch.zeros_like(re, dtype=torch.int32)
    for _ in range(steps):
        xx, yy = x * x, y * y
        inside = xx + yy <= 4
        y = torch.where(inside, torch.addcmul(im, x, y, value=2), y)
        x = torch.where(inside, xx - yy + re, x)
        count += inside
    return count, x * x + y * y


def adam(weights: Tensor, mean: Tensor, square: Tensor, step: Tensor, gradient: Tensor) -> Results:
    """This is what `torch.optim.Adam(fused=True).step()` calls."""
    settings: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "lr": 1e-3, "eps": 1e-8}
    settings |= {"fused": True, "weight_decay": 0, "amsgrad": False, "maximize": False}
    adam_update([weights], [gradient], [mean], [square], [], [step], **settings)
    return weights, mean, square, step


def heat(u: Tensor, steps: int) -> Results:
    u = u.clone()
    inner = u[1:-1, 1:-1]
    for _ in range(steps):
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        inner.add_(around.sub_(inner, alpha=4), alpha=0.2)
    return (u,)


def wave(u: Tensor, v: Tensor, steps: int) -> Results:
    u, v = u.clone(), v.clone()
    for _ in range(steps):
        around = u.roll(1, 0) + u.roll(-1, 0) + u.roll(1, 1) + u.roll(-1, 1)
        v.add_(around.sub_(u, alpha=4), alpha=0.1)
        u.add_(v, alpha=0.1)
    return u, v


def slope(field: Tensor, axis: int) -> Tensor:
    return 0.5 * (field.roll(-1, axis) - field.roll(1, axis))


def shallow_water(h: Tensor, u: Tensor, v: Tensor, steps: int) -> Results:
    h, u, v = h.clone(), u.clone(), v.clone()
    for _ in range(steps):
        du = u * slope(u, 1) + v * slope(u, 0) + 9.81 * slope(h, 1)
        dv = u * slope(v, 1) + v * slope(v, 0) + 9.81 * slope(h, 0)
        u.sub_(du, alpha=0.05)
        v.sub_(dv, alpha=0.05)
        h.sub_(slope(h * u, 1) + slope(h * v, 0), alpha=0.05)
    return h, u, v


def smooth_down(x: Tensor) -> Tensor:
    return (x[:-2] + x[2:]).add_(x[1:-1], alpha=2).mul_(0.25)


def smooth_across(x: Tensor) -> Tensor:
    return (x[:, :-2] + x[:, 2:]).add_(x[:, 1:-1], alpha=2).mul_(0.25)


def edges(image: Tensor) -> Results:
    blurred = smooth_across(smooth_down(F.pad(image[None], (2, 2, 2, 2), "replicate")[0]))
    dx = smooth_down(blurred[:, 2:] - blurred[:, :-2])
    dy = smooth_across(blurred[2:] - blurred[:-2])
    return (torch.hypot(dx, dy),)


def luminance(image: Tensor, weights: Tensor) -> Results:
    return ((image @ weights).clamp_(0, 1),)


def orbits(position: Tensor, velocity: Tensor, steps: int) -> Results:
    position, velocity = position.clone(), velocity.clone()
    for _ in range(steps):
        squared = position.square().sum(1, keepdim=True) + 0.1
        velocity.addcdiv_(position, squared * squared.sqrt(), value=-0.05)
        position.add_(velocity, alpha=0.05)
    return position, velocity


def quaternions(q: Tensor, vectors: Tensor) -> Results:
    unit = F.normalize(q)
    real, axis = unit[:, :1], unit[:, 1:]
    twice = 2 * torch.linalg.cross(axis, vectors)
    return (torch.addcmul(vectors, real, twice) + torch.linalg.cross(axis, twice),)


def skinning(positions: Tensor, weights: Tensor) -> Results:
    return (torch.einsum("vb,vbi->vi", weights, positions) / weights.sum(1, keepdim=True),)


def lorenz_slope(state: Tensor) -> Tensor:
    x, y, z = state.unbind()
    return torch.stack([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])


def lorenz(state: Tensor, steps: int) -> Results:
    dt = 0.004
    for _ in range(steps):
        k1 = lorenz_slope(state)
        k2 = lorenz_slope(state.add(k1, alpha=dt / 2))
        k3 = lorenz_slope(state.add(k2, alpha=dt / 2))
        k4 = lorenz_slope(state.add(k3, alpha=dt))
        state = state.add(k1 + 2 * (k2 + k3) + k4, alpha=dt / 6)
    return (state,)


def hmc(x: Tensor, position: Tensor, momenta: Tensor, slack: Tensor, steps: int) -> Results:
    def potential(q: Tensor) -> Tensor:
        return 0.5 * (q @ q) - F.logsigmoid(x @ q).sum()

    dt, samples = 0.15, []
    for p, allowed in zip(momenta, slack, strict=True):
        q = position
        limit = potential(q) + 0.5 * (p @ p) + allowed
        for _ in range(steps):
            q = q.add(p, alpha=dt / 2)
            (at,) = variables(q)
            p = p.sub(torch.autograd.grad(potential(at), at)[0], alpha=dt)
            q = q.add(p, alpha=dt / 2)
        if potential(q) + 0.5 * (p @ p) < limit:
            position = q
        samples.append(position)
    return (torch.stack(samples),)


def pendulum_gradient(stiffness: Tensor, damping: Tensor, start: Tensor, steps: int) -> Results:
    k, c = variables(stiffness, damping)
    angle, speed = start, torch.zeros_like(start)
    for _ in range(steps):
        speed = speed.sub(k * angle.sin() + c * speed, alpha=0.01)
        angle = angle.add(speed, alpha=0.01)
    return tuple(torch.autograd.grad(angle.square().sum(), (k, c)))


def kalman(a: Tensor, q: Tensor, h: Tensor, r: Tensor, readings: Tensor) -> Results:
    mean, covariance = a.new_zeros(len(a)), torch.eye(len(a), device=a.device)
    means, losses = [], []
    for reading in readings:
        mean, covariance = a @ mean, q.addmm(a @ covariance, a.T)
        cross = covariance @ h.T
        spread = r.addmm(h, cross)
        precision = torch.linalg.inv(spread)
        gain, surprise = cross @ precision, reading.addmv(h, mean, alpha=-1)
        mean = mean.addmv(gain, surprise)
        covariance = covariance.addmm(gain, h @ covariance, alpha=-1)
        means.append(mean)
        losses.append(surprise @ (precision @ surprise) + spread.logdet())
    return torch.stack(means), 0.5 * torch.stack(losses)


def kalman_gradient(a: Tensor, q: Tensor, h: Tensor, r: Tensor, readings: Tensor) -> Results:
    a, q, r = variables(a, q, r)
    return tuple(torch.autograd.grad(kalman(a, q, h, r, readings)[1].sum(), (a, q, r)))


def embedding_bag(table: Tensor, ids: Tensor) -> Results:
    return (F.embedding_bag(ids, table, mode="mean"),)


def embedding_gradient(table: Tensor, ids: Tensor, targets: Tensor) -> Results:
    (table,) = variables(table)
    loss = F.mse_loss(F.embedding(ids, table), targets, reduction="sum")
    return tuple(torch.autograd.grad(loss, table))


def group_by(keys: Tensor, values: Tensor, prior: Tensor) -> Results:
    counts = torch.bincount(keys, minlength=len(prior))
    means = (torch.bincount(keys, values, len(prior)) + 10 * prior) / (counts + 10)
    return means, values - means[keys]


def cloud_in_cell(grid: Tensor, x: Tensor, y: Tensor, mass: Tensor) -> Results:
    width = grid.shape[1]
    cell = y.long() * width + x.long()
    right, lower = x.frac(), mass * y.frac()
    upper, left = mass - lower, 1 - right
    shares = {0: upper * left, 1: upper * right, width: lower * left, width + 1: lower * right}
    total = grid.flatten().clone()
    for offset, share in shares.items():
        total.scatter_add_(0, cell + offset, share)
    return (total.view_as(grid),)


def kmeans(points: Tensor, centres: Tensor) -> Results:
    labels = torch.addmm(centres.square().sum(1), points, centres.T, alpha=-2).argmin(1)
    counts = torch.bincount(labels, minlength=len(centres)).clamp(min=1)
    return torch.zeros_like(centres).index_add_(0, labels, points) / counts[:, None], labels


def mlp_step(w1: Tensor, b1: Tensor, w2: Tensor, b2: Tensor, x: Tensor, labels: Tensor) -> Results:
    p = variables(w1, b1, w2, b2)
    loss = F.cross_entropy(torch.addmm(p[3], torch.addmm(p[1], x, p[0]).relu_(), p[2]), labels)
    for weight, gradient in zip((w1, b1, w2, b2), torch.autograd.grad(loss, p), strict=True):
        weight.sub_(gradient, alpha=0.05)
    return w1, b1, w2, b2, loss.detach()


def rms_norm(x: Tensor) -> Tensor:
    return F.rms_norm(x, x.shape[-1:], eps=1e-5)


def next_token(x: Tensor, head: Tensor, *layers: Tensor) -> Results:
    for first in range(0, len(layers), 6):
        qkv, out, gate_and_up, down, keys, values = layers[first : first + 6]
        q, k, v = (rms_norm(x) @ qkv).view(3, -1, 1, HEAD_WIDTH)
        q = q / math.sqrt(HEAD_WIDTH)
        shares = torch.cat([q @ keys.mT, q @ k.mT], 2).softmax(-1)
        x = torch.addmm(x, (shares[..., :-1] @ values + shares[..., -1:] * v).view(1, -1), out)
        gate, up = (rms_norm(x) @ gate_and_up).chunk(2, 1)
        x = torch.addmm(x, F.silu(gate) * up, down)
    return (rms_norm(x) @ head,)


def attention(q: Tensor, k: Tensor, v: Tensor) -> Results:
    return (F.scaled_dot_product_attention(q, k, v, is_causal=True),)


def attention_gradient(q: Tensor, k: Tensor, v: Tensor) -> Results:
    qkv = variables(q, k, v)
    return tuple(torch.autograd.grad(attention(*qkv)[0].square().sum(), qkv))


def transformer(x: Tensor, w_qkv: Tensor, w_out: Tensor, w_up: Tensor, w_down: Tensor) -> Results:
    qkv = (F.layer_norm(x, x.shape[-1:]) @ w_qkv).unflatten(2, (3, -1, HEAD_WIDTH))
    (mixed,) = attention(*qkv.permute(2, 0, 3, 1, 4))
    x = x + mixed.transpose(1, 2).flatten(2) @ w_out
    return (x + F.gelu(F.layer_norm(x, x.shape[-1:]) @ w_up, approximate="tanh") @ w_down,)


def transformer_gradient(x: Tensor, *weights: Tensor) -> Results:
    w = variables(*weights)
    return tuple(torch.autograd.grad(transformer(x, *w)[0].square().sum(), w))


def conv_3x3(x: Tensor, weight: Tensor, bias: Tensor) -> Results:
    return (F.conv2d(x, weight, bias, padding=1).relu_(),)


def conv_gradient(x: Tensor, weight: Tensor, bias: Tensor) -> Results:
    p = variables(x, weight, bias)
    return tuple(torch.autograd.grad(F.conv2d(*p, padding=1).square().sum(), p))


def depthwise(x: Tensor, weight: Tensor, bias: Tensor) -> Results:
    return (F.conv2d(x, weight, bias, padding=1, groups=x.shape[1]).relu_(),)


def one_channel(image: Tensor, taps: Tensor) -> Results:
    return (F.conv2d(image, taps, padding=taps.shape[-1] // 2),)


def solve_4x4(a: Tensor, b: Tensor) -> Results:
    return (torch.linalg.solve(a, b),)


def inverse_3x3(a: Tensor) -> Results:
    return torch.linalg.inv(a), torch.linalg.det(a)


def cholesky_6x6(covariance: Tensor, noise: Tensor) -> Results:
    return (torch.linalg.cholesky(covariance) @ noise,)


def solve(a: Tensor, b: Tensor) -> Results:
    return (torch.linalg.solve(a, b),)


def cholesky(a: Tensor) -> Results:
    return (torch.linalg.cholesky(a),)


def covariance(a: Tensor, b: Tensor) -> Tensor:
    squares = a.square().sum(1, keepdim=True) + b.square().sum(1)
    return torch.addmm(squares, a, b.T, beta=-0.5).exp_()


def gaussian_process(x: Tensor, y: Tensor, queries: Tensor) -> Results:
    cross = covariance(x, queries)
    factor = torch.linalg.cholesky(covariance(x, x) + 0.1 * torch.eye(len(x)))
    weights = torch.cholesky_solve(cross, factor)
    return y @ weights, 1 - (cross * weights).sum(0)


def eigh(a: Tensor) -> Results:
    values, vectors = torch.linalg.eigh(a)
    return values, (vectors * values.rsqrt()) @ vectors.T


def svd(a: Tensor) -> Results:
    u, s, vh = torch.linalg.svd(a, full_matrices=False)
    return s, (u * (s - 1).relu()) @ vh


def long_fft(z: Tensor) -> Results:
    return (torch.fft.fft(z),)


prime_fft = long_fft


def image_fft(z: Tensor) -> Results:
    return (torch.fft.fft2(z),)


def spectrogram(frames: Tensor, window: Tensor) -> Results:
    return (torch.abs(torch.fft.rfft(frames * window)),)


def spectral_solver(u: Tensor, decay: Tensor, steps: int) -> Results:
    for _ in range(steps):
        u = torch.fft.irfft2(decay * torch.fft.rfft2(u + 0.5 * (u - u * u * u)))
    return (u,)
