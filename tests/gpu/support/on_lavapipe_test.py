"""The set-up of GPU tests has to fail on each kind of mistake that it is there to find."""

import os
import subprocess
import tempfile
import unittest


def run(*arguments: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(
            ["tests/gpu/support/without_mistakes_test", *arguments],
            env=os.environ | {"TEST_TMPDIR": folder},
            capture_output=True,
            text=True,
            check=False,
        )


class OnLavapipeTest(unittest.TestCase):
    def check_fails(self, mistake: str, message: str) -> None:
        result = run(mistake)
        self.assertEqual(result.returncode, 1)
        self.assertIn(message, result.stdout)

    def test_wrong_call_fails(self) -> None:
        self.check_fails("usage", "VUID-VkWriteDescriptorSet-descriptorType")

    def test_missing_barrier_after_a_shader_fails(self) -> None:
        self.check_fails("barrier", "SYNC-HAZARD-WRITE-AFTER-WRITE")

    def test_invalid_module_fails_every_time(self) -> None:
        for _ in range(2):
            self.check_fails("spirv", "spirv-val")
