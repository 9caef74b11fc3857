"""Records what PyTorch computes, in float64, for each case of pytorch_test.cc.

Usage: record_pytorch OUT.npz
"""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn, optim
from torch.nn import functional

Record = dict[str, Tensor]
MakeOptimizer = Callable[[Iterable[nn.Parameter]], optim.Optimizer]


def normal(*shape: int) -> Tensor:
    """Multiples of 1/256, which float32 holds exactly and which compress well."""
    return torch.round(torch.randn(shape) * 256) / 256


def distinct(*shape: int) -> Tensor:
    """No two are equal, so no maximum is tied."""
    count = int(np.prod(shape))
    return (torch.randperm(count).reshape(shape) - count // 2) / 64


def randomize(module: nn.Module) -> Record:
    module.load_state_dict({key: normal(*x.shape) for key, x in module.named_parameters()}, False)
    return {f"parameter/{key}": x.clone() for key, x in module.named_parameters()}


def call(function: Callable[..., Tensor], *inputs: Tensor) -> Record:
    """The result, and the gradients that a random cotangent gives."""
    record = randomize(function) if isinstance(function, nn.Module) else {}
    floats = {str(i): x.requires_grad_() for i, x in enumerate(inputs) if x.is_floating_point()}
    if isinstance(function, nn.Module):
        floats |= dict(function.named_parameters())
    result = function(*inputs)
    cotangent = normal(*result.shape)
    gradients = torch.autograd.grad(result, list(floats.values()), cotangent)
    record |= {f"input/{i}": x for i, x in enumerate(inputs)}
    record |= {f"gradient/{key}": x for key, x in zip(floats, gradients, strict=True)}
    return record | {"result": result, "cotangent": cotangent}


def adapted(module: nn.Module, forward: Callable[..., Tensor]) -> nn.Module:
    """`module`, but a call of it gives `forward(its own forward, inputs...)`."""
    module.forward = partial(forward, module.forward)
    return module


def all_results(forward: Callable[..., Any], x: Tensor, *states: Tensor) -> Tensor:
    """Those of a recurrent layer, as one vector."""
    outputs, last = forward(x, *([states if len(states) > 1 else states[0]] if states else []))
    return torch.cat([part.ravel() for part in (outputs, *last)])


def rope(x: Tensor, positions: Tensor, base: float = 1e4, interleaved: bool = False) -> Tensor:
    pairs = x.shape[-1] // 2
    turns = torch.exp(1j * positions[..., None] * base ** (-torch.arange(pairs) / pairs))
    if interleaved:
        return torch.view_as_real(torch.complex(x[..., ::2], x[..., 1::2]) * turns).flatten(-2)
    turned = torch.complex(*x.chunk(2, -1)) * turns
    return torch.cat([turned.real, turned.imag], -1)


def causal_attention(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    """The last query is aligned with the last key."""
    sees = torch.ones(q.shape[-2], k.shape[-2]).tril(k.shape[-2] - q.shape[-2]) > 0
    return functional.scaled_dot_product_attention(q, k, v, sees, enable_gqa=True)


def running_statistics() -> Record:
    layer = nn.BatchNorm1d(3, eps=0.01, momentum=0.3)
    record = randomize(layer) | {"x": normal(3, 4, 3, 2) + 2}
    for x in record["x"]:
        layer(x)
    record |= {f"state/{key}": x for key, x in layer.state_dict().items()}
    return record | {"result": layer.eval()(record["x"][0])}


def layers_and_losses() -> dict[str, Record]:
    line = partial(torch.arange, -6, 6.5, 0.5)
    attention = functional.scaled_dot_product_attention
    sees = normal(2, 1, 4, 5) > -0.5
    sees[0, 0, 2] = False
    weights = {"weight": torch.tensor([0.5, 2, 1]), "pos_weight": torch.tensor([3, 1, 0.25])}
    deep = {"num_layers": 2, "batch_first": True, "bidirectional": True}
    return {
        "silu": call(functional.silu, line()),
        "log_sigmoid": call(functional.logsigmoid, line()),
        "softplus": call(partial(functional.softplus, beta=2.5), line()),
        "leaky_relu": call(partial(functional.leaky_relu, negative_slope=0.25), line()),
        "elu": call(partial(functional.elu, alpha=1.5), line()),
        "binary_cross_entropy": call(
            partial(functional.binary_cross_entropy_with_logits, **weights),
            normal(4, 3),
            torch.rand(4, 3).half().double(),
        ),
        "huber_loss": call(partial(functional.huber_loss, delta=0.75), normal(4, 3), normal(4, 3)),
        "cross_entropy_options": call(
            partial(functional.cross_entropy, ignore_index=-7, label_smoothing=0.25),
            normal(4, 5),
            torch.tensor([4, -7, 2, 0]),
        ),
        "RmsNorm": call(nn.RMSNorm([3, 4], 0.1), normal(2, 3, 4)),
        "GroupNorm": call(nn.GroupNorm(2, 6, 0.1), normal(2, 6, 3, 2)),
        "BatchNorm": call(nn.BatchNorm2d(3, 0.1), normal(4, 3, 2, 2)),
        "BatchNorm_running": running_statistics(),
        "attention": call(partial(attention, scale=0.75), normal(4, 3), normal(5, 3), normal(5, 2)),
        "attention_masked": call(
            attention, normal(2, 3, 4, 3), normal(2, 3, 5, 3), normal(2, 3, 5, 2), sees
        ),
        "attention_biased": call(
            attention, normal(2, 140, 2), normal(2, 3, 2), normal(2, 3, 2), normal(140, 3)
        ),
        "attention_causal": call(
            causal_attention, normal(4, 135, 2), normal(2, 141, 2), normal(2, 141, 1)
        ),
        "attention_few_keys": call(
            causal_attention, normal(1, 140, 2), normal(1, 3, 2), normal(1, 3, 1)
        ),
        "rope": call(lambda x: rope(x, torch.arange(5)), normal(2, 5, 6)),
        "rope_options": call(
            partial(rope, base=50, interleaved=True), normal(2, 3, 4), torch.tensor([7, 0, 2])
        ),
        "MultiHeadAttention": call(
            adapted(nn.MultiheadAttention(6, 2, batch_first=True), lambda f, *x: f(*x)[0]),
            normal(2, 3, 6) / 4,
            normal(2, 4, 6) / 4,
            normal(2, 4, 6),
        ),
        "Lstm": call(adapted(nn.LSTM(3, 2), all_results), normal(4, 3)),
        "Lstm_options": call(
            adapted(nn.LSTM(3, 2, **deep), all_results),
            normal(2, 4, 3),
            normal(4, 2, 2),
            normal(4, 2, 2),
        ),
        "Gru": call(adapted(nn.GRU(3, 2, bias=False), all_results), normal(4, 2, 3)),
        "Gru_options": call(
            adapted(nn.GRU(3, 2, **deep), all_results), normal(2, 4, 3), normal(4, 2, 2)
        ),
        "Sequential": call(
            nn.Sequential(nn.Linear(3, 4), nn.ReLU(), nn.Linear(4, 2)), normal(5, 3)
        ),
        "AdamW_groups": train(
            lambda p: optim.AdamW(
                [
                    {"params": [x], **own}
                    for x, own in zip(p, [{"lr": 0.15}, {"weight_decay": 0}], strict=True)
                ],
                lr=0.05,
                weight_decay=0.3,
            )
        ),
        "Sgd_clipped": train(partial(optim.SGD, lr=0.1), clip_norm=2),
    }


def llama() -> Record:
    """Two layers of width 16, with four heads of queries and two of keys, and 11 tokens."""
    shapes = {
        "self_attn.q_proj": (24, 16),
        "self_attn.k_proj": (12, 16),
        "self_attn.v_proj": (12, 16),
        "self_attn.o_proj": (16, 24),
        "mlp.gate_proj": (20, 16),
        "mlp.up_proj": (20, 16),
        "mlp.down_proj": (16, 20),
        "input_layernorm": (16,),
        "post_attention_layernorm": (16,),
    }
    shapes = {f"model.layers.{i}.{key}": shape for i in range(2) for key, shape in shapes.items()}
    shapes |= {"model.embed_tokens": (11, 16), "model.norm": (16,), "lm_head": (11, 16)}
    w = {key: normal(*shape) / 2 for key, shape in shapes.items()}

    def layer(x: Tensor, name: str) -> Tensor:
        h = functional.rms_norm(x, [16], w[f"{name}.input_layernorm"], 1e-3)
        q, k, v = (
            (h @ w[f"{name}.self_attn.{part}_proj"].T).unflatten(1, (-1, 6)).swapaxes(0, 1)
            for part in "qkv"
        )
        q, k = (rope(part, torch.arange(len(x)), 100) for part in (q, k))
        x = (
            x
            + causal_attention(q, k, v).swapaxes(0, 1).flatten(1) @ w[f"{name}.self_attn.o_proj"].T
        )
        h = functional.rms_norm(x, [16], w[f"{name}.post_attention_layernorm"], 1e-3)
        gate, up = (h @ w[f"{name}.mlp.{part}_proj"].T for part in ("gate", "up"))
        return x + (functional.silu(gate) * up) @ w[f"{name}.mlp.down_proj"].T

    def logits(tokens: Tensor) -> Tensor:
        x = layer(layer(w["model.embed_tokens"][tokens], "model.layers.0"), "model.layers.1")
        return functional.rms_norm(x, [16], w["model.norm"], 1e-3) @ w["lm_head"].T

    prompt = tokens = torch.tensor([3, 10, 0, 7, 7])
    for _ in range(20):
        tokens = torch.cat([tokens, logits(tokens)[-1:].argmax(1)])
    record = {f"parameter/{key}.weight": x for key, x in w.items()}
    return record | {"prompt": prompt, "logits": logits(prompt), "greedy": tokens[len(prompt) :]}


def train(make_optimizer: MakeOptimizer, clip_norm: float | None = None) -> Record:
    """Six steps of a regression, with the learning rate halved after the third."""
    layer = nn.Linear(3, 2)
    record = randomize(layer) | {"x": normal(6, 4, 3), "y": normal(6, 4, 2)}
    optimizer = make_optimizer(layer.parameters())
    losses = []
    for step, (x, y) in enumerate(zip(record["x"], record["y"], strict=True)):
        if step == 3:
            for group in optimizer.param_groups:
                group["lr"] /= 2
        optimizer.zero_grad()
        losses.append(functional.mse_loss(layer(x), y))
        torch.autograd.backward(losses[-1])
        if clip_norm:
            nn.utils.clip_grad_norm_(layer.parameters(), clip_norm)
        optimizer.step()
    record |= {f"trained/{key}": x for key, x in layer.state_dict().items()}
    return record | {"losses": torch.stack(losses)}


def cases() -> dict[str, Record]:
    line = partial(torch.arange, -6, 6.5, 0.5)
    rows = functional.one_hot(torch.tensor([4, 0, 2]), 5).double()
    soft = torch.tensor([[0.25, 0.75, 0], [0.5, 0.125, 0.375]])
    conv = partial(functional.conv2d, stride=(1, 2), padding=(2, 0), dilation=(2, 1), groups=2)
    adam = {"lr": 0.05, "betas": (0.7, 0.9), "eps": 1e-2, "weight_decay": 0.3}
    return {
        "relu": call(functional.relu, line()),
        "gelu": call(functional.gelu, line()),
        "gelu_tanh": call(partial(functional.gelu, approximate="tanh"), line()),
        "sigmoid": call(torch.sigmoid, line()),
        "softmax": call(partial(torch.softmax, dim=-1), normal(3, 20)),
        "softmax_axis": call(partial(torch.softmax, dim=1), normal(2, 3, 4)),
        "log_softmax": call(partial(torch.log_softmax, dim=-1), normal(3, 5)),
        "log_softmax_axis": call(partial(torch.log_softmax, dim=0), normal(3, 5)),
        "logsumexp": call(partial(torch.logsumexp, dim=-1), normal(3, 5)),
        "logsumexp_axes": call(partial(torch.logsumexp, dim=(0, 2), keepdim=True), normal(2, 3, 4)),
        "one_hot": call(
            lambda x, i: x * functional.one_hot(i, 4), normal(4), torch.tensor([[3, 0]])
        ),
        "mse_loss": call(functional.mse_loss, normal(3, 4), normal(3, 4)),
        "cross_entropy": call(functional.cross_entropy, normal(3, 5), torch.tensor([4, 0, 2])),
        "cross_entropy_rows": call(lambda x: functional.cross_entropy(x, rows), normal(3, 5)),
        "cross_entropy_soft": call(lambda x: functional.cross_entropy(x, soft), normal(2, 3)),
        "conv2d": call(functional.conv2d, normal(2, 2, 4, 5), normal(3, 2, 3, 2)),
        "conv2d_options": call(conv, normal(2, 4, 4, 5), normal(6, 2, 3, 2), normal(6)),
        "Dense": call(nn.Linear(4, 3), normal(2, 5, 4)),
        "Dense_vector": call(nn.Linear(4, 3, bias=False), normal(4)),
        "Conv2d": call(nn.Conv2d(2, 3, 3), normal(2, 2, 5, 4)),
        "Conv2d_options": call(
            nn.Conv2d(4, 2, (2, 3), (2, 1), (1, 2), (1, 2), 2, bias=False), normal(2, 4, 5, 4)
        ),
        "Conv2d_depthwise": call(nn.Conv2d(3, 3, 1, 2, groups=3), normal(3, 4, 5)),
        "MaxPool2d": call(nn.MaxPool2d(2), distinct(2, 2, 5, 4)),
        "MaxPool2d_options": call(nn.MaxPool2d((3, 2), (2, 1), 1, (1, 2)), distinct(2, 6, 5)),
        "MaxPool2d_ties": call(nn.MaxPool2d(3, 2), torch.sign(normal(2, 2, 5, 5))),
        "AvgPool2d": call(nn.AvgPool2d(2), normal(2, 2, 5, 4)),
        "AvgPool2d_options": call(nn.AvgPool2d((3, 2), (2, 1), 1), normal(2, 6, 5)),
        "AvgPool2d_inside": call(
            nn.AvgPool2d(3, 2, 1, count_include_pad=False), normal(2, 1, 5, 4)
        ),
        "LayerNorm": call(nn.LayerNorm(5), normal(3, 5)),
        "LayerNorm_options": call(nn.LayerNorm([3, 4], 0.1, bias=False), normal(2, 3, 4)),
        "LayerNorm_plain": call(nn.LayerNorm(5, elementwise_affine=False), normal(3, 5)),
        "Embedding": call(nn.Embedding(5, 3), torch.tensor([[4, 0, 4], [1, 4, 0]])),
        "Sgd": train(optim.SGD),
        "Sgd_momentum": train(
            partial(optim.SGD, lr=0.1, momentum=0.8, dampening=0.3, weight_decay=0.2)
        ),
        "Sgd_nesterov": train(partial(optim.SGD, lr=0.1, momentum=0.8, nesterov=True)),
        "Adam": train(optim.Adam),
        "Adam_options": train(partial(optim.Adam, **adam)),
        "AdamW": train(optim.AdamW),
        "AdamW_options": train(partial(optim.AdamW, **adam)),
    }


def main() -> None:
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    arrays = {
        f"{case}/{key}": x.detach().numpy()
        for case, record in (cases() | layers_and_losses() | {"llama": llama()}).items()
        for key, x in record.items()
    }
    np.savez_compressed(sys.argv[1], allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
