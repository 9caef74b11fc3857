"""Runs an example program in a folder of its own, as `bazel run` would."""

import os
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike


def accuracy_in(output: str) -> float:
    return float(re.findall(r"accuracy: ([\d.]+)%", output)[0])


class ProgramTest(unittest.TestCase):
    program: str

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = Path("examples", self.program).absolute()
        self.environment = os.environ | {"BUILD_WORKING_DIRECTORY": str(self.home)}

    def run_program(
        self, *arguments: str | Path, **environment: str
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.path, *arguments],
            env=self.environment | environment,
            capture_output=True,
            text=True,
            check=False,
        )

    def output_of(self, *arguments: str | Path, **environment: str) -> str:
        result = self.run_program(*arguments, **environment)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def error_of(self, *arguments: str) -> str:
        """The one line with which the program fails."""
        result = self.run_program(*arguments)
        self.assertGreater(result.returncode, 0)
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        return result.stderr


class ClassifierTest(ProgramTest):
    def model_bytes(self) -> bytes:
        return (self.home / "model.npz").read_bytes()

    def accuracy_on(self, training: str | Path, test: str | Path) -> float:
        self.output_of("--data", training, "--test", test)
        labels = np.load(self.home / test)["labels"]
        return float(np.mean(np.load(self.home / "predictions.npy") == labels))

    def public_data(self, name: str) -> Path:
        path = Path(os.environ.get("WEFT_DATA", "/nonexistent"), name)
        if not path.exists():
            self.skipTest(f"{name} is not in WEFT_DATA")
        return path

    def check_killed_run_resumes(self, images: ArrayLike, labels: ArrayLike) -> None:
        np.savez(self.home / "d.npz", images=images, labels=labels)
        arguments = ["--data", "d.npz", "--test", "d.npz", "--epochs", "200"]
        self.output_of(*arguments, "--out", "whole")
        # The progress lines overfill this pipe, so the run cannot end before it is killed.
        with subprocess.Popen(
            [self.path, *arguments],
            env=self.environment,
            stdout=subprocess.PIPE,
            bufsize=0,
            pipesize=4096,
        ) as process:
            assert process.stdout is not None
            for _ in range(5):
                process.stdout.readline()
            process.kill()
            self.assertEqual(process.wait(), -signal.SIGKILL)
        self.assertFalse((self.home / "model.npz").exists())
        output = self.output_of(*arguments, "--resume")
        self.assertIn("resuming after epoch", output)
        self.assertNotIn("epoch  1/200", output)
        self.assertIn("epoch 200/200", output)
        self.assertEqual(self.model_bytes(), (self.home / "whole/model.npz").read_bytes())
