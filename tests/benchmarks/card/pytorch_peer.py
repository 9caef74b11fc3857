"""The rows and programs in PyTorch, eager or under `torch.compile`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tests.benchmarks.card.outcome import is_row, row_dtype
from tests.benchmarks.card.twin import Twin
from tests.benchmarks.peer import pytorch_namespace
from tests.benchmarks.programs import pytorch_twins
from tests.benchmarks.programs.record import inputs_of
from tests.benchmarks.training import pytorch_train_step
from tests.benchmarks.workloads import GPU_WORKLOADS

Call = Callable[[], Sequence[Tensor]]


class PyTorch:
    def __init__(self, device: str, compiles: bool) -> None:
        self._device = torch.device(device)
        self._synchronize = torch.get_device_module(device).synchronize
        self._compiles = compiles
        torch.set_float32_matmul_precision("highest")  # No TF32.
        torch.backends.cudnn.allow_tf32 = False
        # Starts the device and the compiler, which no row's first call should pay for.
        self.wait([self._transform(lambda x: x + 1)(torch.ones(2, device=device))])
        place = torch.cuda.get_device_name() if device == "cuda" else device
        self.description = f"{torch.__version__} on {place}"

    def twin_of(self, record: Path) -> Twin:
        # Only while binding: a default device puts Python code before every eager op.
        with self._device:
            call = self._bind(record)
        self._synchronize()
        return Twin(call, partial(self._peak_bytes, call))

    def wait(self, results: Sequence[Tensor]) -> None:
        self._synchronize()

    def to_numpy(self, result: Tensor) -> np.ndarray:
        return (result.float() if result.dtype == torch.bfloat16 else result).numpy(force=True)

    def release(self) -> None:
        if self._compiles:
            torch.compiler.reset()
        torch.cuda.empty_cache()

    def _transform(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return torch.compile(function, dynamic=False) if self._compiles else function

    def _bind(self, record: Path) -> Call:
        inputs = inputs_of(record)
        if not is_row(record):
            return pytorch_twins.bind(self._transform(getattr(pytorch_twins, record.stem)), inputs)
        if record.stem == "train_step":
            _, step = pytorch_train_step(*inputs, transform=self._transform)
            return lambda: (step(),)
        work, xp = GPU_WORKLOADS[record.stem].work, pytorch_namespace()
        tensors = [torch.tensor(x).to(getattr(torch, row_dtype(record))) for x in inputs]
        return partial(self._transform(lambda *x: (work(xp, *x),)), *tensors)

    def _peak_bytes(self, call: Call) -> int | None:
        if self._device.type != "cuda":
            return None
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        self.wait(call())
        return torch.cuda.max_memory_allocated() - before
