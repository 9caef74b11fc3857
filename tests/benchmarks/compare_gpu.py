"""Runs the GPU benchmark beside PyTorch's CUDA build, on the same data, and prints a table.

Usage, from the root, in a Python that has PyTorch: python -m tests.benchmarks.compare_gpu PROGRAM
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from tests.benchmarks.compare import figure, print_header, print_row
from tests.benchmarks.contestants import microseconds, time_weft
from tests.benchmarks.peer import REPEATS, SECONDS_PER_REPEAT, check_agreement, prepare_pytorch
from tests.benchmarks.training import pytorch_train_step
from tests.benchmarks.workloads import GPU_WORKLOADS

ROWS = [*GPU_WORKLOADS, "train_step"]


def seconds_for(call: Callable[[], Any], count: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count):
        call()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def time_pytorch(record: Path) -> float:
    *inputs, expected = np.load(record).values()
    if record.stem in GPU_WORKLOADS:
        _, call = prepare_pytorch(GPU_WORKLOADS[record.stem].work, inputs)
    else:
        _, call = pytorch_train_step(*inputs)
    check_agreement(call().cpu().numpy(), expected)
    count = 1
    while seconds_for(call, count) < SECONDS_PER_REPEAT:
        count *= 2
    return statistics.median(seconds_for(call, count) for _ in range(REPEATS)) / count * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a build of //tests/benchmarks:gpu")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    arguments = parser.parse_args()
    torch.set_default_device("cuda")
    torch.set_float32_matmul_precision("highest")  # No TF32.

    print_header("row", "weft", "PyTorch", "speed-up")
    for name in arguments.rows:
        with tempfile.TemporaryDirectory() as folder:
            report = time_weft(name, Path(folder), "plain", arguments.program.resolve(), REPEATS)
            assert report, "every row has the plain variant"
            ours = microseconds(report)
            theirs = time_pytorch(Path(folder, f"{name}.npz"))
        print_row(name, figure(ours), figure(theirs), f"{theirs / ours:.2f}")
    print(f"\nMedian microseconds; {report['weft_device']}, PyTorch {torch.__version__}.")


if __name__ == "__main__":
    main()
