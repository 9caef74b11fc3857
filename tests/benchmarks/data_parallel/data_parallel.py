"""Times a training step on one rank and on two, in turns, with one thread each."""

import os
import statistics
import subprocess

from tests.graph.distributed.launch import mpirun

ROUNDS = 7


def seconds_on(ranks: int) -> float:
    command = [*mpirun(ranks), "tests/benchmarks/data_parallel/steps"]
    return float(subprocess.check_output(command, env=os.environ | {"WEFT_THREADS": "1"}))


if __name__ == "__main__":
    rounds = [(seconds_on(1), seconds_on(2)) for _ in range(ROUNDS)]
    one, two = map(statistics.median, zip(*rounds, strict=True))
    print(f"one rank {one * 1e3:.1f} ms, two ranks {two * 1e3:.1f} ms: {one / two:.2f} times")
