"""The rows of rows.cc for the peers, written once against a NumPy-like module `xp`."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Workload(NamedTuple):
    work: Callable[..., Any]
    limit: str | None = None  # The benchmark that does only what this row cannot avoid.
    limit_scale: float = 1  # This row's work, as a multiple of that benchmark's.
    dtype: str = "float32"  # What a GPU's peers convert the saved inputs to.


def chain(xp: Any, a: Any, b: Any, c: Any) -> Any:
    return a * b + c * a - 2 * b


def gelu(xp: Any, x: Any) -> Any:
    return 0.5 * x * (1 + xp.tanh(0.7978846 * (x + 0.044715 * x * x * x)))


def softmax(xp: Any, x: Any) -> Any:
    exps = xp.exp(x - xp.amax(x, 1, keepdims=True))
    return exps / xp.sum(exps, 1, keepdims=True)


def stencil(xp: Any, x: Any) -> Any:
    return (x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:]) * 0.25


def pairwise(xp: Any, x: Any) -> Any:
    return xp.sum(xp.square(x[:, None, :] - x[None, :, :]), 2)


WORKLOADS = {
    "add_16": Workload(lambda xp, a, b: a + b),
    "add_16M": Workload(lambda xp, a, b: a + b, "limit_write_2"),
    "chain_64K": Workload(chain),
    "chain_16M": Workload(chain, "limit_write_3"),
    "exp_1M": Workload(lambda xp, x: xp.exp(x)),
    "gelu_16M": Workload(gelu, "limit_write_1"),
    "sum_16M": Workload(lambda xp, x: xp.sum(x), "limit_read_1"),
    "sum_axis0": Workload(lambda xp, x: xp.sum(x, 0), "limit_read_1"),
    "std_axis1": Workload(lambda xp, x: xp.std(x, 1, correction=0), "limit_read_1"),
    "argmax_16M": Workload(lambda xp, x: xp.argmax(x), "limit_read_1"),
    "softmax": Workload(softmax, "limit_write_1_4M"),
    "stencil": Workload(stencil, "limit_write_1_4M"),
    "pairwise": Workload(pairwise),
    "transpose": Workload(lambda xp, x: xp.ascontiguousarray(x.T), "limit_write_1"),
    "cumsum_16M": Workload(lambda xp, x: xp.cumsum(x, 0), "limit_write_1"),
    "sort_1M": Workload(lambda xp, x: xp.sort(x)),
    "matmul_64": Workload(lambda xp, a, b: a @ b, "limit_fma", (64 / 1024) ** 3),
    "matmul_1024": Workload(lambda xp, a, b: a @ b, "limit_fma"),
}

# Rows outside the geometric mean.
PRODUCTS = {
    "matmul_float64": Workload(lambda xp, a, b: a @ b, "limit_fma", 2),
    "matvec_4096": Workload(lambda xp, a, b: a @ b, "limit_read_1"),
    "matmul_transposed": Workload(lambda xp, a, b: a.T @ b.T, "limit_fma"),
    "matmul_batched": Workload(lambda xp, a, b: a @ b, "limit_fma", 512 * (32 / 1024) ** 3),
}

GPU_WORKLOADS = {
    "wait": Workload(lambda xp, x: -x),
    "add_16": WORKLOADS["add_16"],
    "add_64M": WORKLOADS["add_16M"],
    "exp_64M": WORKLOADS["exp_1M"],
    "chain_64M": WORKLOADS["chain_16M"],
    "gelu_64M": WORKLOADS["gelu_16M"],
    "sum_64M": WORKLOADS["sum_16M"],
    "sum_axis0": WORKLOADS["sum_axis0"],
    "sum_axis1": Workload(lambda xp, x: xp.sum(x, 1)),
    "std_axis1": WORKLOADS["std_axis1"],
    "argmax_64M": WORKLOADS["argmax_16M"],
    "softmax": WORKLOADS["softmax"],
    "layer_norm": Workload(lambda xp, x: xp.layer_norm(x)),
    "stencil": WORKLOADS["stencil"],
    "pairwise": WORKLOADS["pairwise"],
    "transpose": WORKLOADS["transpose"],
    "cumsum_64M": WORKLOADS["cumsum_16M"],
    "cumsum_axis1": Workload(lambda xp, x: xp.cumsum(x, 1)),
    "sort_rows": WORKLOADS["sort_1M"],
    "sort_16M": WORKLOADS["sort_1M"],
    "matmul_1024": WORKLOADS["matmul_1024"],
    "matmul_4096": WORKLOADS["matmul_1024"],
    "matvec_235MB": PRODUCTS["matvec_4096"],
    "matmul_float16": Workload(lambda xp, a, b: a @ b, dtype="float16"),
    "matmul_bfloat16": Workload(lambda xp, a, b: a @ b, dtype="bfloat16"),
}
