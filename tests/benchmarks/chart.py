"""Draws the speed-ups in the first table of a page, as SVG on standard output.

Usage: chart.py PAGE
"""

import math
import sys
from html import escape
from pathlib import Path

COLUMN = "over the best"
LEFT, TOP, STEP, PER_DOUBLING, LABEL = 150, 56, 22, 92, 54
LOWEST, HIGHEST = -1, 5  # Powers of two.
WINS, LOSES = "#5b45d6", "#d9603b"


def speed_ups(page: str) -> dict[str, float]:
    table = next(block for block in page.split("\n\n") if block.startswith("| row"))
    header, _, *rows = ([cell.strip() for cell in line.split("|")] for line in table.splitlines())
    return {row[1]: float(row[header.index(COLUMN)]) for row in rows}


def x_of(ratio: float) -> float:
    return round(LEFT + (math.log2(ratio) - LOWEST) * PER_DOUBLING, 1)


def text(x: float, y: float, content: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(content)}</text>'


def bar(name: str, ratio: float, y: int) -> list[str]:
    start, end = sorted([x_of(1), x_of(ratio)])
    colour = WINS if ratio >= 1 else LOSES
    return [
        text(LEFT - 12, y + 12, name, "end"),
        f'<rect x="{start}" y="{y}" width="{end - start:.1f}" height="15" fill="{colour}"/>',
        text(end + 6, y + 12, f"{ratio:.2f}", "start"),
    ]


def chart(ratios: dict[str, float]) -> str:
    width = max(x_of(2**HIGHEST) + 30, x_of(max(ratios.values())) + LABEL)
    bottom = TOP + STEP * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 12}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(width / 2, 20, "Speed-up over the fastest of NumPy, PyTorch and jitted JAX", "middle"),
    ]
    for power in range(LOWEST, HIGHEST + 1):
        x, colour = x_of(2**power), "#444" if power == 0 else "#e4e4e4"
        parts.append(f'<path d="M{x} {TOP - 6}V{bottom}" stroke="{colour}"/>')
        parts.append(text(x, TOP - 12, f"{2**power:g}\N{MULTIPLICATION SIGN}", "middle"))
    for i, name in enumerate(sorted(ratios, key=lambda name: -ratios[name])):
        parts += bar(name, ratios[name], TOP + i * STEP)
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    print(chart(speed_ups(Path(sys.argv[1]).read_text())))
