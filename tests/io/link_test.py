"""A program that uses only //io:npz links no ops, graph or picture code."""

import re
import unittest
from pathlib import Path

ALLOWED = re.compile(
    r"//(array|system|io/(bytes|codec|format))[/:]|//io:(npz|archive|members)$"
    r"|.*(fmt|highway|libdeflate)"
)


def strangers(listing: str) -> list[str]:
    labels = Path(f"tests/io/{listing}.txt").read_text().split()
    return [label for label in labels if not ALLOWED.match(label)]


class LinkTest(unittest.TestCase):
    def test_npz_links_only_its_formats_and_the_engine(self) -> None:
        self.assertEqual(strangers("linked_by_npz"), [])

    def test_picture_code_would_be_noticed(self) -> None:
        self.assertIn("//io/picture:png", strangers("linked_by_pictures"))
