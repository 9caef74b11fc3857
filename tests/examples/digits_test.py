"""Runs the digits example as a user would, and reads what it writes with NumPy."""

import hashlib
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

PROGRAM = Path("examples/digits").absolute()


def blobs(count, seed):
    """Three classes of 2 x 3 images that are easy to tell apart."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 3, count)
    return 4 * np.eye(3, 6)[labels].reshape(count, 2, 3) + rng.normal(0, 0.5, (count, 2, 3)), labels


class DigitsTest(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_digits(self, *arguments, **environment):
        environment = os.environ | {"BUILD_WORKING_DIRECTORY": str(self.home)} | environment
        return subprocess.run(
            [PROGRAM, *arguments], env=environment, capture_output=True, text=True, check=False
        )

    def train(self, *arguments, **environment):
        result = self.run_digits(*arguments, **environment)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def model_bytes(self):
        return (self.home / "model.npz").read_bytes()

    def accuracy_on(self, training, test):
        self.train("--data", training, "--test", test)
        labels = np.load(self.home / test)["labels"]
        return np.mean(np.load(self.home / "predictions.npy") == labels)

    def public_data(self, name):
        path = Path(os.environ.get("WEFT_DATA", "/nonexistent"), name)
        if not path.exists():
            self.skipTest(f"{name} is not in WEFT_DATA")
        return path

    def test_default_run_scores_95_percent_and_reports_its_model(self):
        output = self.train("--out", "new/folder")
        model = self.home / "new/folder/model.npz"
        self.assertGreaterEqual(float(re.search(r"accuracy: ([\d.]+)%", output)[1]), 95)
        self.assertIn(hashlib.sha256(model.read_bytes()).hexdigest(), output)
        self.assertIn("w1: Array[64, 256] n=16384 x∈[", output)
        self.assertEqual(np.load(self.home / "new/folder/predictions.npy").shape, (359,))

    def test_scores_95_percent_on_the_uci_test_set(self):
        files = map(self.public_data, ["digits_train.npz", "digits.npz"])
        self.assertGreaterEqual(self.accuracy_on(*files), 0.95)

    def test_scores_92_percent_on_mnist(self):
        files = map(self.public_data, ["mnist_5k.npz", "mnist_test10k.npz"])
        self.assertGreaterEqual(self.accuracy_on(*files), 0.92)

    def test_numpy_reproduces_the_predictions_from_the_model(self):
        images, labels = blobs(200, seed=1)
        np.savez(self.home / "d.npz", images=images, labels=labels)
        self.train("--data", "d.npz", "--test", "d.npz", "--epochs", "1")
        model = np.load(self.home / "model.npz")
        x = (images.reshape(200, -1) - model["offset"]) / model["scale"]
        scores = np.maximum(x @ model["w1"] + model["b1"], 0) @ model["w2"] + model["b2"]
        np.testing.assert_array_equal(
            np.load(self.home / "predictions.npy"), model["classes"][scores.argmax(1)]
        )

    def test_any_dtype_range_and_label_values_work(self):
        for dtype, scale, offset in [("f2", 1e3, 0), (">f8", 1e-3, 1e6), ("i1", 10, -50)]:
            with self.subTest(dtype=dtype):
                for name, seed in [("train.npz", 1), ("test.npz", 2)]:
                    images, labels = blobs(300, seed)
                    images = (images * scale + offset).astype(dtype)
                    np.savez_compressed(self.home / name, images=images, labels=labels * 1000 - 7)
                self.assertGreaterEqual(self.accuracy_on("train.npz", "test.npz"), 0.95)

    def test_model_bytes_depend_on_neither_threads_nor_vector_width(self):
        rng = np.random.default_rng(0)
        images = rng.random((500, 28, 28))
        np.savez(self.home / "d.npz", images=images, labels=rng.integers(0, 10, 500))
        arguments = ["--data", "d.npz", "--test", "d.npz", "--epochs", "3"]
        self.train(*arguments)
        expected = self.model_bytes()
        settings = [{"WEFT_THREADS": threads} for threads in "125"] + [{"WEFT_SIMD": "avx2"}]
        for environment in settings:
            with self.subTest(**environment):
                self.train(*arguments, **environment)
                self.assertEqual(self.model_bytes(), expected)

    def test_seed_and_epochs_change_the_model(self):
        models = set()
        for epochs, seed in ["10", "11", "20"]:
            self.train("--epochs", epochs, "--seed", seed)
            models.add(self.model_bytes())
        self.assertEqual(len(models), 3)

    def test_help_lists_the_flags(self):
        output = self.train("--help")
        for flag in ["--data", "--test", "--out", "--epochs", "--seed"]:
            self.assertIn(flag, output)

    def test_bad_input_gives_one_line_and_keeps_the_earlier_model(self):
        images, labels = blobs(10, seed=1)
        np.savez(self.home / "good.npz", images=images, labels=labels)
        np.savez(self.home / "no_key.npz", images=images)
        np.savez(self.home / "short.npz", images=images, labels=labels[:9])
        np.savez(self.home / "floats.npz", images=images, labels=labels * 1.0)
        np.savez(self.home / "nan.npz", images=images * np.nan, labels=labels)
        np.savez(self.home / "narrow.npz", images=images[:, 0], labels=labels)
        self.train("--data", "good.npz", "--test", "good.npz")
        earlier = self.model_bytes()
        causes = {
            "missing.npz": "missing.npz",
            "no_key.npz": "labels",
            "short.npz": "unequal lengths",
            "floats.npz": "integers",
            "nan.npz": "NaN",
            "narrow.npz": "pixels",
        }
        for name, cause in causes.items():
            for data, test in [(name, "good.npz"), ("good.npz", name)]:
                with self.subTest(data=data, test=test):
                    result = self.run_digits("--data", data, "--test", test)
                    self.assertNotEqual(result.returncode, 0)
                    self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
                    self.assertIn(cause, result.stderr)
                    self.assertEqual(self.model_bytes(), earlier)
