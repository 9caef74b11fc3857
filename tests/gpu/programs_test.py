"""The programs that take `--device gpu`."""

import subprocess
from pathlib import Path

import numpy as np

from tests.examples import example


class ProgramsTest(example.ClassifierTest):
    program = "digits"

    def weft(self, *words: str) -> str:
        program = Path("tools/cli/weft").absolute()
        return subprocess.check_output([program, *words], cwd=self.home, text=True)

    def test_digits_trains_on_the_gpu_and_resumes_there(self) -> None:
        output = self.output_of("--device", "gpu", "--epochs", "8")
        self.assertGreaterEqual(example.accuracy_in(output), 95)
        self.assertRegex(output, r"hidden.weight: .* Vulkan")
        model = self.model_bytes()
        self.assertIn("resuming", self.output_of("--device", "gpu", "--epochs", "8", "--resume"))
        self.assertEqual(self.model_bytes(), model)

    def test_devices_lists_the_gpu_after_the_cpu(self) -> None:
        self.assertRegex(self.weft("devices"), r"\ACPU\nVulkan 0: \w")

    def test_call_computes_on_the_gpu(self) -> None:
        x = np.arange(6, dtype=np.float32).reshape(2, 3)
        np.save(self.home / "x.npy", x)
        self.weft("call", "matmul", "x.npy", "[1, 2.5, 3]", "--device", "gpu", "-o", "y.npz")
        np.testing.assert_array_equal(np.load(self.home / "y.npz")["arr_0"], x @ [1, 2.5, 3])
