"""The checkout itself, for the tests that run Bazel on a copy of it."""

import shutil
from pathlib import Path

from tests.consumer.support import run

CHECKOUT = Path("MODULE.bazel").resolve().parent


def commit_checkout(repository):
    """Makes a repository of the files as they are now, and returns its one commit."""
    listed = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=CHECKOUT)
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, repository / name)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email="]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=weft"]):
        run(*git, *command)
    return run(*git, "rev-parse", "HEAD").strip()
