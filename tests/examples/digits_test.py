"""Runs the digits example as a user would, and reads what it writes with NumPy."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from tests.examples import example


def blobs(count: int, seed: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Three classes of 2 x 3 images that are easy to tell apart."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 3, count)
    return 4 * np.eye(3, 6)[labels].reshape(count, 2, 3) + rng.normal(0, 0.5, (count, 2, 3)), labels


class DigitsTest(example.ClassifierTest):
    program = "digits"

    def test_default_run_scores_95_percent_and_reports_its_model(self) -> None:
        output = self.output_of("--out", "new/folder")
        model = self.home / "new/folder/model.npz"
        self.assertGreaterEqual(example.accuracy_in(output), 95)
        self.assertIn(hashlib.sha256(model.read_bytes()).hexdigest(), output)
        self.assertIn("hidden.weight: Array[256, 64] n=16384 x∈[", output)
        self.assertEqual(np.load(self.home / "new/folder/predictions.npy").shape, (359,))

    def test_scores_95_percent_on_the_uci_test_set(self) -> None:
        files = map(self.public_data, ["digits_train.npz", "digits.npz"])
        self.assertGreaterEqual(self.accuracy_on(*files), 0.95)

    def test_scores_92_percent_on_mnist(self) -> None:
        files = map(self.public_data, ["mnist_5k.npz", "mnist_test10k.npz"])
        self.assertGreaterEqual(self.accuracy_on(*files), 0.92)

    def test_numpy_reproduces_the_predictions_from_the_model(self) -> None:
        images, labels = blobs(200, seed=1)
        np.savez(self.home / "d.npz", images=images, labels=labels)
        self.output_of("--data", "d.npz", "--test", "d.npz", "--epochs", "1")
        model = np.load(self.home / "model.npz")
        x = (images.reshape(200, -1) - model["offset"]) / model["scale"]
        hidden = np.maximum(x @ model["hidden.weight"].T + model["hidden.bias"], 0)
        scores = hidden @ model["out.weight"].T + model["out.bias"]
        np.testing.assert_array_equal(
            np.load(self.home / "predictions.npy"), model["classes"][scores.argmax(1)]
        )

    def test_any_dtype_range_and_label_values_work(self) -> None:
        for dtype, scale, offset in [("f2", 1e3, 0), (">f8", 1e-3, 1e6), ("i1", 10, -50)]:
            with self.subTest(dtype=dtype):
                for name, seed in [("train.npz", 1), ("test.npz", 2)]:
                    images, labels = blobs(300, seed)
                    images = (images * scale + offset).astype(dtype)
                    np.savez_compressed(self.home / name, images=images, labels=labels * 1000 - 7)
                self.assertGreaterEqual(self.accuracy_on("train.npz", "test.npz"), 0.95)

    def test_model_bytes_depend_on_neither_threads_nor_vector_width(self) -> None:
        rng = np.random.default_rng(0)
        images = rng.random((500, 28, 28))
        np.savez(self.home / "d.npz", images=images, labels=rng.integers(0, 10, 500))
        arguments = ["--data", "d.npz", "--test", "d.npz", "--epochs", "3"]
        self.output_of(*arguments)
        expected = self.model_bytes()
        settings = [{"WEFT_THREADS": threads} for threads in "125"] + [{"WEFT_SIMD": "avx2"}]
        for environment in settings:
            with self.subTest(**environment):
                self.output_of(*arguments, **environment)
                self.assertEqual(self.model_bytes(), expected)

    def test_seed_and_epochs_change_the_model(self) -> None:
        models = set()
        for epochs, seed in [("1", "0"), ("1", "1"), ("2", "0")]:
            self.output_of("--epochs", epochs, "--seed", seed)
            models.add(self.model_bytes())
        self.assertEqual(len(models), 3)

    def test_help_lists_the_flags(self) -> None:
        output = self.output_of("--help")
        for flag in ["--data", "--test", "--out", "--epochs", "--seed", "--resume"]:
            self.assertIn(flag, output)

    def test_bad_input_gives_one_line_and_keeps_the_earlier_model(self) -> None:
        images, labels = blobs(10, seed=1)
        np.savez(self.home / "good.npz", images=images, labels=labels)
        np.savez(self.home / "no_key.npz", images=images)
        np.savez(self.home / "short.npz", images=images, labels=labels[:9])
        np.savez(self.home / "floats.npz", images=images, labels=labels * 1.0)
        np.savez(self.home / "nan.npz", images=images * np.nan, labels=labels)
        np.savez(self.home / "narrow.npz", images=images[:, 0], labels=labels)
        self.output_of("--data", "good.npz", "--test", "good.npz")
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
                    self.assertIn(cause, self.error_of("--data", data, "--test", test))
                    self.assertEqual(self.model_bytes(), earlier)

    def test_a_killed_run_resumes_to_the_same_bytes(self) -> None:
        self.check_killed_run_resumes(*blobs(100, seed=1))

    def test_resume_without_a_checkpoint_starts_afresh(self) -> None:
        self.output_of("--epochs", "2", "--out", "plain")
        self.assertIn("afresh", self.output_of("--epochs", "2", "--resume"))
        self.assertEqual(self.model_bytes(), (self.home / "plain/model.npz").read_bytes())

    def test_resume_refuses_a_checkpoint_of_another_run_or_a_damaged_one(self) -> None:
        images, labels = blobs(50, seed=1)
        np.savez(self.home / "a.npz", images=images, labels=labels)
        np.savez(self.home / "b.npz", images=images, labels=labels[::-1])
        flags = {"--data": "a.npz", "--test": "a.npz", "--epochs": "2", "--seed": "0"}
        self.output_of(*(f"{flag}={value}" for flag, value in flags.items()))
        earlier = self.model_bytes()

        def check_refused(cause: str, changes: dict[str, str]) -> None:
            arguments = (f"{flag}={value}" for flag, value in (flags | changes).items())
            self.assertIn(cause, self.error_of(*arguments, "--resume"))
            self.assertEqual(self.model_bytes(), earlier)

        for flag, value in [("--data", "b.npz"), ("--epochs", "3"), ("--seed", "1")]:
            check_refused(f"another {flag}", {flag: value})
        checkpoint = self.home / "checkpoint.npz"
        checkpoint.write_bytes(checkpoint.read_bytes()[:1000])
        check_refused("checkpoint.npz", {})
