"""Runs a fuzzer from its seeds. Other options go to libFuzzer, such as -max_total_time=600."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.fuzz.seeds import SEEDS

# No input is this slow or this greedy unless a parser has believed a size that it was told.
LIMITS = ["-max_len=4096", "-timeout=10", "-malloc_limit_mb=100"]


def fuzz(name: str, findings: Path, options: list[str]) -> int:
    """Returns the exit status. An input that fails is left in `findings`."""
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[name]()):
            Path(corpus, str(number)).write_bytes(seed)
        program = Path(__file__).with_name(name)
        prefix = f"-artifact_prefix={findings / name}-"
        return subprocess.call([str(program), prefix, *LIMITS, *options, corpus])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuzzer", choices=SEEDS)
    parser.add_argument("options", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    findings = Path(os.environ["BUILD_WORKING_DIRECTORY"])
    sys.exit(fuzz(arguments.fuzzer, findings, arguments.options))


if __name__ == "__main__":
    main()
