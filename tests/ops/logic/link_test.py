"""A program that uses only //ops/logic links no math, io, graph, Eigen or Vulkan code."""

import re
import unittest
from pathlib import Path

# A list of what may be linked also catches the packages and libraries that are yet to be written.
ALLOWED = re.compile(r"//(array|system/os|ops/common|ops/logic)[/:]|[^/]*(fmt|highway)[^/]*//")


def linked(listing: str) -> list[str]:
    return Path(f"tests/ops/logic/{listing}.txt").read_text().split()


def strangers(listing: str) -> list[str]:
    return [label for label in linked(listing) if not ALLOWED.match(label)]


class LinkTest(unittest.TestCase):
    def test_logic_links_only_itself_and_the_engine(self) -> None:
        self.assertEqual(strangers("linked_by_logic"), [])

    def test_the_listing_reaches_private_dependencies(self) -> None:
        self.assertIn("//array/cpu:cpu", linked("linked_by_logic"))

    def test_math_would_be_noticed(self) -> None:
        self.assertIn("//ops/math:reduce", strangers("linked_by_reduce"))
