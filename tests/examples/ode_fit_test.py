"""Checks that the differential equation example recovers known rates."""

import re

import numpy as np

from tests.examples import example


def rates_in(output: str, title: str) -> list[float]:
    return [float(x) for x in re.findall(rf"{title}: a=(\S+) b=(\S+) c=(\S+) d=(\S+)", output)[0]]


class OdeFitTest(example.ProgramTest):
    program = "ode_fit"

    def test_default_run_finds_its_rates_despite_the_noise(self) -> None:
        output = self.output_of()
        np.testing.assert_allclose(
            rates_in(output, "fitted rates"), rates_in(output, "true rates"), rtol=0.03
        )

    def test_finds_the_rates_behind_another_solvers_table(self) -> None:
        a, b, c, d = 0.7, 1.2, 1.1, 0.8
        prey, predators, step = 2.0, 1.0, 1e-4
        rows = []
        for i in range(60_001):
            if i % 2000 == 0:
                rows.append((i * step, prey, predators))
            prey += step * prey * (a - b * predators)
            predators += step * predators * (d * prey - c)
        np.savetxt(self.home / "counts.csv", rows, delimiter=",")
        output = self.output_of("--data", "counts.csv")
        np.testing.assert_allclose(rates_in(output, "fitted rates"), [a, b, c, d], rtol=0.005)

    def test_a_table_of_another_form_is_refused(self) -> None:
        np.savetxt(self.home / "counts.csv", np.ones((5, 2)))
        self.assertIn("two positive counts", self.error_of("--data", "counts.csv"))
