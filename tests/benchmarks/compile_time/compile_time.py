"""Times the compiler on one small program, written for weft and for xtensor, with Bazel's flags."""

import json
import os
import statistics
import subprocess
import timeit

PACKAGE = "//tests/benchmarks/compile_time"
REPEATS = 3


def bazel(*arguments: str) -> str:
    root = os.environ["BUILD_WORKSPACE_DIRECTORY"]
    return subprocess.check_output(["tools/bazel", *arguments], cwd=root, text=True).strip()


def seconds_to_compile(target: str) -> float:
    bazel("build", target)  # Puts its headers in place.
    query = bazel("aquery", "--output=jsonproto", f"mnemonic(CppCompile, {target}_code)")
    (action,) = json.loads(query)["actions"]
    # Of two outputs the last counts, and Bazel's own stay as they are.
    command = [*action["arguments"], "-MF", os.devnull, "-o", os.devnull]
    folder = bazel("info", "execution_root")
    times = timeit.repeat(
        lambda: subprocess.check_call(command, cwd=folder), repeat=REPEATS, number=1
    )
    return statistics.median(times)


if __name__ == "__main__":
    ours, theirs = (seconds_to_compile(f"{PACKAGE}:with_{name}") for name in ["weft", "xtensor"])
    print(f"weft {ours:.2f} s, xtensor {theirs:.2f} s: {theirs / ours:.1f} times as fast.")
