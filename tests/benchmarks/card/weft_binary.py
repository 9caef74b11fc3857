"""Runs a build of //tests/benchmarks:gpu."""

import os
import subprocess
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.card.outcome import Failure, Measurement
from tests.benchmarks.contestants import benchmark_flags, microseconds, reports_by_form

MODES = ["plain", "jit"]


class WeftBinary:
    def __init__(self, path: Path, variant: str, timeout: float) -> None:
        self.description: str | None = None  # Once it has measured something.
        self._path = path.absolute()
        self._variant = variant
        self._timeout = timeout

    def modes(self) -> dict[str, list[str]]:
        """Those of each "KIND/NAME"."""
        modes = defaultdict(list)
        for line in self._run(["--benchmark_list_tests", "--benchmark_filter=/queued/"]).split():
            mode, kind, name, *_ = line.split("/")
            modes[f"{kind}/{name}"].append(mode)
        return modes

    def measure(self, name: str, folder: Path, seconds_per_repeat: float) -> Measurement:
        """Saves the record of "MODE/KIND/NAME" under `folder`."""
        flags = benchmark_flags(name, folder, self._variant, seconds_per_repeat)
        # With no shaders from earlier runs, the first call compiles, as the peers' calls do.
        caches = {"WEFT_CACHE": str(folder / name), "__GL_SHADER_DISK_CACHE": "0"}
        forms = reports_by_form(self._run(flags, caches))
        queued, waited = (forms[f"{name}/{form}/real_time"] for form in ["queued", "waited"])
        self.description = f"on {queued['weft_device']}"
        return Measurement(
            queued=microseconds(queued),
            waited=microseconds(waited),
            first_call=queued["first_call"],
            peak_bytes=int(queued["peak_bytes"]),
        )

    def _run(self, flags: list[str], environment: dict[str, str] | None = None) -> str:
        try:
            run = subprocess.run(
                [self._path, *flags],
                env=os.environ | (environment or {}),
                capture_output=True,
                text=True,
                timeout=self._timeout,
            )
        except subprocess.TimeoutExpired:
            raise Failure("timed out", f"it did not end in {self._timeout:g} s") from None
        except OSError as error:
            raise Failure("missing", str(error)) from None
        if run.returncode != 0:
            raise Failure("failed", f"it ended with status {run.returncode}: {run.stderr.strip()}")
        return run.stdout
