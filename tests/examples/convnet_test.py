"""Runs the convolutional network as a user would."""

import numpy as np

from tests.examples import example


class ConvnetTest(example.ClassifierTest):
    program = "convnet"

    def test_default_run_scores_96_percent(self) -> None:
        self.assertGreaterEqual(example.accuracy_in(self.output_of()), 96)

    def test_scores_96_percent_on_mnist(self) -> None:
        files = map(self.public_data, ["mnist_5k.npz", "mnist_test10k.npz"])
        self.assertGreaterEqual(self.accuracy_on(*files), 0.96)

    def test_a_killed_run_resumes_to_the_same_bytes(self) -> None:
        rng = np.random.default_rng(0)
        self.check_killed_run_resumes(rng.random((40, 5, 9)), rng.integers(0, 3, 40))

    def test_flat_images_are_refused(self) -> None:
        np.savez(self.home / "d.npz", images=np.eye(20), labels=np.arange(20))
        self.assertIn("height, width", self.error_of("--data", "d.npz", "--test", "d.npz"))
