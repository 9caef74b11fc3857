"""Turns the table of docs/numpy.md into a GoogleTest file, on standard output.

Usage: numpy_examples.py PAGE. Each C++ example must print what NumPy prints for the one beside it.
"""

import re
import sys
from pathlib import Path
from typing import Any

TEST = """\
#include <gtest/gtest.h>

#include <sstream>
#include <string>

{header}

namespace {{

std::string printed(const auto& value) {{
  std::ostringstream text;
  text << value;
  return text.str();
}}

TEST(NumPyPageTest, EachExamplePrintsWhatNumPyDoes) {{
{setup}
{checks}
}}

}}  // namespace
"""

# The captures are copies, so that no example sees what another wrote. Failures point at the page.
CHECK = """\
#line {line} "{page}"
EXPECT_EQ(([=]() mutable {{ {statements}; return printed({expression}); }}()), R"({expected})");"""


def block(text: str, language: str) -> str:
    (code,) = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    return str(code)


def split(example: str) -> tuple[str, str]:
    """The statements of an example, and the expression that ends it."""
    *statements, expression = re.split(r"; (?!})", example)
    return "; ".join(statements), expression


def printed_by_numpy(setup: str, example: str) -> str:
    statements, expression = split(example)
    names: dict[str, Any] = {}
    exec(setup + statements, names)
    return str(eval(expression, names))


def main(page: Path) -> None:
    text = page.read_text().partition("\n## ")[0]
    header, setup = block(text, "cpp").split("\n\n")
    rows = [(n, row) for n, row in enumerate(text.splitlines(), 1) if row.startswith("| `")]
    if not rows:
        sys.exit(f"{page} has no examples")
    checks = []
    for line, row in rows:
        python, cpp = re.findall("`(.*?)`", row)
        statements, expression = split(cpp)
        expected = printed_by_numpy(block(text, "python"), python)
        checks.append(
            CHECK.format(
                line=line,
                page=page,
                statements=statements,
                expression=expression,
                expected=expected,
            )
        )
    print(TEST.format(header=header, setup=setup, checks="\n".join(checks)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
