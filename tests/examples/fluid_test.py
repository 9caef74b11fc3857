"""Checks that the fluid example recovers its viscosity."""

import re

from tests.examples import example


class FluidTest(example.ProgramTest):
    program = "fluid"

    def test_a_short_run_finds_the_viscosity_and_draws_the_flow(self) -> None:
        output = self.output_of("--size", "32", "--steps", "200")
        true, *_, fitted = map(float, re.findall(r"viscosity (\S+)", output))
        self.assertAlmostEqual(fitted / true, 1, delta=0.01)
        self.assertEqual((self.home / "fluid.png").read_bytes()[1:4], b"PNG")
