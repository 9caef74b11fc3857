"""Checks the sampler of the regression example against the posterior's closed form."""

import re

import numpy as np

from tests.examples import example


class BayesianRegressionTest(example.ProgramTest):
    program = "bayesian_regression"

    def test_samples_have_the_posteriors_mean_and_covariance(self) -> None:
        # The features are correlated and in other units, and the prior moves the answer.
        rng, noise, prior = np.random.default_rng(0), 0.7, 0.3
        x = rng.normal(size=(30, 3)) @ [[1, 0.8, 0], [0, 0.6, 20], [0, 0, 50]]
        y = x @ [1, -2, 0.05] + noise * rng.normal(size=30)
        np.savetxt(self.home / "table.csv", np.column_stack([x, y]), delimiter=",")
        self.output_of("--data=table.csv", f"--noise={noise}", f"--prior={prior}", "--out=w.npy")
        samples = np.load(self.home / "w.npy")
        self.assertEqual(samples.shape, (8, 2000, 3))

        precision = x.T @ x / noise**2 + np.eye(3) / prior**2
        mean = np.linalg.solve(precision, x.T @ y / noise**2)
        # These are standard normal. 16,000 independent draws would be off by about 0.01.
        whitened = (samples - mean) @ np.linalg.cholesky(precision)
        pooled = whitened.reshape(-1, 3)
        np.testing.assert_allclose(pooled.mean(0), 0, atol=0.05)
        np.testing.assert_allclose(np.cov(pooled.T), np.eye(3), atol=0.07)
        # Chains that shared their random numbers would move together.
        np.testing.assert_allclose(np.corrcoef(whitened[..., 0]), np.eye(8), atol=0.15)

    def test_default_run_finds_its_weights_despite_the_noise(self) -> None:
        found = re.findall(r"mean=(\S+) std=(\S+)", self.output_of())
        means, deviations = np.array(found, float).T
        np.testing.assert_allclose(deviations, 0.5 / np.sqrt(200), rtol=0.2)
        np.testing.assert_array_less(np.abs(means - [1.5, -2, 0.5]), 4 * deviations)

    def test_chains_that_disagree_are_an_error(self) -> None:
        # Two equal features leave a long, thin ridge, which so few draws cannot cross.
        x = np.linspace(-100, 100, 50)
        np.savetxt(self.home / "table.csv", np.column_stack([x, x, x]))
        self.assertIn("disagree", self.error_of("--data", "table.csv", "--draws", "20"))

    def test_a_table_of_another_form_is_refused(self) -> None:
        np.savetxt(self.home / "table.csv", np.ones(5))
        self.assertIn("features and then a target", self.error_of("--data", "table.csv"))
