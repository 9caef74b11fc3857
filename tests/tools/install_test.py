"""tools/build/install.sh, against a fake installer."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

INSTALL = Path("tools/build/install.sh").absolute()
FAKE_INSTALLER = Path("tests/tools/fake_installer.sh").absolute()
UTILITIES = ["basename", "bash", "cat", "grep", "mkdir", "rm", "sha256sum", "sleep", "touch"]


def wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(0.01)


class InstallTest(unittest.TestCase):
    def setUp(self) -> None:
        self.state = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="with space ")))
        self.pins = self.state / "group.txt"
        self.pins.write_text("# A comment.\nfmt=12\n")

        # A PATH of its own, so that no real installer can be found.
        self.bin = self.state / "bin"
        self.bin.mkdir()
        for name in UTILITIES:
            (self.bin / name).symlink_to(str(shutil.which(name)))
        (self.bin / "micromamba").symlink_to(FAKE_INSTALLER)
        # The real flock, announced, so that a test can tell when a process has come to the lock.
        (self.bin / "flock").write_text(
            f'#!/bin/sh\ntouch "$FAKE_STATE/locking_$PPID"\nexec {shutil.which("flock")} "$@"\n'
        )
        (self.bin / "flock").chmod(0o755)

    def start(self) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [INSTALL, self.pins],
            env={"PATH": self.bin, "WEFT_CACHE": self.state / "cache", "FAKE_STATE": self.state},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def start_and_hold_halfway(self) -> subprocess.Popen[str]:
        (self.state / "hold").touch()
        process = self.start()
        wait_until((self.state / "started").exists)
        return process

    def whole_prefix(self, process: subprocess.Popen[str]) -> Path:
        output, errors = process.communicate()
        self.assertEqual(process.returncode, 0, errors)
        prefix = Path(output.removesuffix("\n"))
        self.assertTrue(prefix.is_relative_to(self.state / "cache"), prefix)
        self.assertTrue((prefix / "second_half").exists())
        return prefix

    def failure_message(self, process: subprocess.Popen[str]) -> str:
        output, errors = process.communicate()
        self.assertEqual((process.returncode, output), (1, ""))
        return errors

    def calls(self) -> list[str]:
        return (self.state / "calls").read_text().splitlines()

    def test_installs_the_pins_once_from_conda_forge_alone(self) -> None:
        self.assertEqual(self.whole_prefix(self.start()), self.whole_prefix(self.start()))
        (call,) = self.calls()
        self.assertRegex(call, "--override-channels --channel conda-forge fmt=12$")

    def test_changed_pin_gets_a_new_prefix_and_keeps_the_old(self) -> None:
        old = self.whole_prefix(self.start())
        self.pins.write_text("fmt=13\n")
        self.assertNotEqual(self.whole_prefix(self.start()), old)
        self.assertTrue((old / "second_half").exists())

    def test_changed_comment_installs_nothing(self) -> None:
        old = self.whole_prefix(self.start())
        self.pins.write_text("# Another comment.\n\nfmt=12\n")
        self.assertEqual(self.whole_prefix(self.start()), old)

    def test_interrupted_install_is_redone(self) -> None:
        interrupted = self.start_and_hold_halfway()
        os.killpg(interrupted.pid, signal.SIGKILL)
        interrupted.communicate()
        (self.state / "hold").unlink()
        self.whole_prefix(self.start())
        self.assertEqual(len(self.calls()), 2)

    def test_failed_install_shows_the_reason_and_is_redone(self) -> None:
        (self.state / "fail").touch()
        self.assertIn("nothing provides that package", self.failure_message(self.start()))
        (self.state / "fail").unlink()
        self.whole_prefix(self.start())

    def test_two_at_once_share_one_install(self) -> None:
        first = self.start_and_hold_halfway()
        second = self.start()
        wait_until((self.state / f"locking_{second.pid}").exists)
        (self.state / "hold").unlink()
        self.assertEqual(self.whole_prefix(second), self.whole_prefix(first))
        self.assertEqual(len(self.calls()), 1)

    def test_mamba_and_conda_serve_too(self) -> None:
        installer = self.bin / "micromamba"
        for name in ["mamba", "conda"]:
            installer = installer.rename(self.bin / name)
            self.pins.write_text(f"for_{name}=1\n")
            self.whole_prefix(self.start())
            self.assertEqual(self.calls()[-1].split()[0], name)

    def test_without_an_installer_says_how_to_get_one(self) -> None:
        (self.bin / "micromamba").unlink()
        self.assertRegex(self.failure_message(self.start()), r"Get micromamba.*\s+https://")

    def test_installed_group_needs_no_installer(self) -> None:
        self.whole_prefix(self.start())
        (self.bin / "micromamba").unlink()
        self.whole_prefix(self.start())
