"""Runs the data-parallel example under `mpirun`, beside the one for a single process."""

import os
import signal
import subprocess
from pathlib import Path

import numpy as np

from tests.examples import example
from tests.graph.distributed.launch import mpirun


class DigitsMpiTest(example.ClassifierTest):
    program = "digits_mpi"

    def setUp(self):
        super().setUp()
        self.environment["WEFT_THREADS"] = "1"
        # The last batch has three images: uneven shards for two ranks, and none for a fourth.
        rng = np.random.default_rng(0)
        np.savez(self.home / "d.npz", images=rng.random((131, 6)), labels=rng.integers(0, 3, 131))
        self.data = ["--data", "d.npz", "--test", "d.npz"]

    def run_on(self, ranks, *arguments):
        command = [*mpirun(ranks), self.path, *arguments]
        return subprocess.check_output(command, env=self.environment, text=True)

    def test_scores_95_percent_and_reports_once(self):
        output = self.run_on(2)
        self.assertGreaterEqual(example.accuracy_in(output), 95)
        self.assertEqual(output.count("epoch 20/20"), 1)

    def test_any_number_of_ranks_matches_one_process_and_repeats(self):
        arguments = [*self.data, "--epochs", "3"]
        single = [self.path.with_name("digits"), *arguments, "--out", "single"]
        subprocess.check_output(single, env=self.environment)
        expected = np.load(self.home / "single/model.npz")
        for ranks in [None, 2, 4]:
            with self.subTest(ranks=ranks):
                models = set()
                for _ in range(2):
                    self.run_on(ranks, *arguments) if ranks else self.output_of(*arguments)
                    models.add(self.model_bytes())
                self.assertEqual(len(models), 1)
                for name, value in np.load(self.home / "model.npz").items():
                    np.testing.assert_allclose(value, expected[name], rtol=0, atol=1e-5)

    def test_a_killed_rank_ends_the_job_which_then_resumes(self):
        arguments = [*self.data, "--epochs", "500"]
        self.run_on(2, *arguments, "--out", "whole")
        command = [*mpirun(2), self.path, *arguments]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE) as job:
            for _ in range(3):
                job.stdout.readline()
            threads = Path(f"/proc/{job.pid}/task").iterdir()
            ranks = [pid for each in threads for pid in (each / "children").read_text().split()]
            os.kill(int(ranks[-1]), signal.SIGKILL)
            job.communicate()
        self.assertNotEqual(job.returncode, 0)
        self.assertFalse((self.home / "model.npz").exists())
        self.assertIn("resuming after epoch", self.run_on(2, *arguments, "--resume"))
        self.assertEqual(self.model_bytes(), (self.home / "whole/model.npz").read_bytes())

    def test_an_error_on_one_rank_ends_the_job(self):
        (self.home / "checkpoint.npz").mkdir()
        result = subprocess.run(
            [*mpirun(2), self.path, *self.data],
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("checkpoint.npz", result.stderr)
