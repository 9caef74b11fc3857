"""released.txt, the record of what users may rely on. A line is a kind, a space, and one item."""

from pathlib import Path

RECORD = Path("tests/surface/released.txt")


def compare(test, kind, items):
    """Fails unless the items of this kind are the recorded ones, in their order."""
    recorded = [line for line in RECORD.read_text().splitlines() if line.startswith(f"{kind} ")]
    present = [f"{kind} {item}" for item in items]
    if gone := [line for line in recorded if line not in present]:
        test.fail("\n".join(["These are promised to users, and must stay:", *gone]))
    if new := [line for line in present if line not in recorded]:
        test.fail("\n".join([f"If these are to stay for good, add them to {RECORD}:", *new]))
    test.assertEqual(recorded, present, "the order differs; that of options is promised too")
