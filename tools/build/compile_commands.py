"""Turns the JSON of `bazel aquery` into a compilation database.

Usage: compile_commands.py EXECUTION_ROOT, from the root of the checkout
"""

import json
import sys
from pathlib import Path


def entry(arguments: list[str], execution_root: str) -> dict[str, object]:
    # The editor's Clang is of another version, and cannot read the precompiled header.
    if "-include-pch" in arguments:
        option = arguments.index("-include-pch")
        del arguments[option : option + 2]
    # An editor opens the file in the checkout, not the link to it.
    source = arguments.index("-c") + 1
    if Path(arguments[source]).exists():
        arguments[source] = str(Path(arguments[source]).absolute())
    return {"directory": execution_root, "file": arguments[source], "arguments": arguments}


if __name__ == "__main__":
    actions = json.load(sys.stdin)["actions"]
    json.dump([entry(action["arguments"], sys.argv[1]) for action in actions], sys.stdout, indent=1)
