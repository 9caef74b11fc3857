"""Makes weft.tar.gz, whose bytes depend on no clock, user or folder."""

import argparse
import gzip
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tools.dist.link import Linker


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def copy_headers(headers: Sequence[str], folder: Path) -> None:
    """With all that they include."""
    for header in headers:
        if not (folder / header).exists():
            text = Path(header).read_text()
            write(folder / header, text)
            copy_headers(re.findall(r'^#include "weft/(.*?)"', text, re.MULTILINE), folder)


def link(linker: Linker, library: Sequence[Path], command: Sequence[Path], root: Path) -> None:
    shared = root / "lib/libweft.so"
    options = "-Wl,-soname,libweft.so,-Bsymbolic-functions,-rpath,$ORIGIN"
    linker.link(shared, library, "-shared", options)
    linker.link(root / "bin/weft", command, shared, "-pie", "-Wl,-rpath,$ORIGIN/../lib")
    for binary in (shared, root / "bin/weft"):
        linker.bundle(binary, root / "lib")
    linker.bundle_libraries(["libopenblas.so.0"], root / "lib")  # Loaded at its first use.
    # So that a compiler with an older libstdc++ links this one.
    (root / "lib/libstdc++.so").symlink_to("libstdc++.so.6")


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if member.mode & 0o100 else 0o644
    return member.replace(mtime=0, mode=mode, uid=0, gid=0, uname="", gname="", deep=False)


def archive(root: Path, output: Path) -> None:
    with (
        output.open("wb") as file,
        gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as tar,
    ):
        tar.add(root, "weft", filter=anonymous)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path)
    parser.add_argument("--compiler", type=Path)
    parser.add_argument("--library", type=Path, nargs="+", help="the archives of libweft.so")
    parser.add_argument("--command", type=Path, nargs="+", help="those that bin/weft adds")
    parser.add_argument("--link-flag", action="append")
    parser.add_argument("--headers", nargs="+")
    parser.add_argument("--file", type=Path, nargs=2, action="append", metavar=("FROM", "TO"))
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        link(Linker(args.compiler, args.link_flag), args.library, args.command, root)
        copy_headers(args.headers, root / "include/weft")
        _, version = subprocess.check_output([root / "bin/weft", "--version"], text=True).split()
        for source, path in args.file:
            write(root / path, source.read_text().replace("@VERSION@", version))
        archive(root, args.output)


if __name__ == "__main__":
    main()
