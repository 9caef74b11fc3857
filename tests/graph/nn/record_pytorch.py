"""Records what PyTorch computes, in float64, for each case of pytorch_test.cc.

Usage: record_pytorch OUT.npz
"""

import sys
from collections.abc import Callable, Iterable
from functools import partial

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
    module.load_state_dict({key: normal(*x.shape) for key, x in module.state_dict().items()})
    return {f"parameter/{key}": x.clone() for key, x in module.state_dict().items()}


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


def train(make_optimizer: MakeOptimizer) -> Record:
    """Six steps of a regression, with the learning rate halved after the third."""
    layer = nn.Linear(3, 2)
    record = randomize(layer) | {"x": normal(6, 4, 3), "y": normal(6, 4, 2)}
    optimizer = make_optimizer(layer.parameters())
    losses = []
    for step, (x, y) in enumerate(zip(record["x"], record["y"], strict=True)):
        if step == 3:
            optimizer.param_groups[0]["lr"] /= 2
        optimizer.zero_grad()
        losses.append(functional.mse_loss(layer(x), y))
        torch.autograd.backward(losses[-1])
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
        for case, record in cases().items()
        for key, x in record.items()
    }
    np.savez_compressed(sys.argv[1], allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
