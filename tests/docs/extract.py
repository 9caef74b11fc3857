"""Writes each C++ sample of a page to a file, for a test to include where it makes sense.

Usage: extract.py PAGE TEST OUTPUT...
"""

import re
import sys
from pathlib import Path


def main(page: Path, test: Path, *outputs: Path) -> None:
    text = page.read_text()
    samples = list(re.finditer(r"^```cpp\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    if len(samples) != len(outputs):
        sys.exit(f"{page} has {len(samples)} C++ samples, and its test takes {len(outputs)}")
    for sample, output in zip(samples, outputs, strict=True):
        if output.name not in test.read_text():
            sys.exit(f"{test} does not include {output.name}")
        line = text.count("\n", 0, sample.start(1)) + 1
        output.write_text(f'// NOLINTBEGIN\n#line {line} "{page}"\n{sample[1]}// NOLINTEND\n')


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
