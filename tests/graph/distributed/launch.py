"""Starts a program under the pinned `mpirun`, which must be among the caller's data."""

import os
from pathlib import Path

# Open MPI does not start without a home, where it looks for the user's settings. Tests have none.
os.environ.setdefault("HOME", "/nonexistent")


def mpirun(ranks: int) -> list[str | Path]:
    """The start of a command for so many ranks on this machine, however few cores it has."""
    return [
        Path("../weft_mpirun/mpirun").resolve(),
        *["-n", str(ranks)],
        *["--map-by", ":OVERSUBSCRIBE", "--bind-to", "none"],
        *["--mca", "mpi_yield_when_idle", "1"],
        *["--mca", "pml", "ob1", "--mca", "btl", "self,sm"],  # Shared memory, and no network.
        "--allow-run-as-root",
    ]
