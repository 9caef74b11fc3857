"""Parses headers with Clang."""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import cast

from clang.cindex import Diagnostic, Index, TranslationUnit

_TARGET = "x86_64-conda-linux-gnu"


def parse(headers: Iterable[str], blank: Iterable[str] = ()) -> TranslationUnit:
    """The declarations of `headers`, which are paths from the current directory.

    The files in `blank` count as empty, and need not exist. In the result, the name of each of
    weft's files ends with `/weft/` and its path.
    """
    prefix = Path(sys.prefix)
    source = "".join(f'#include "weft/{header}"\n' for header in headers)
    with tempfile.TemporaryDirectory() as includes:
        Path(includes, "weft").symlink_to(Path.cwd())
        unit = Index.create().parse(
            "headers.cc",
            args=[
                "-std=c++20",
                "-fparse-all-comments",
                f"--target={_TARGET}",
                f"--sysroot={prefix / _TARGET / 'sysroot'}",
                f"--gcc-toolchain={prefix}",
                f"-resource-dir={next(prefix.glob('lib/clang/*'))}",
                f"-isystem{prefix / 'include'}",
                f"-I{includes}",
            ],
            unsaved_files=[
                ("headers.cc", source),
                *((f"{includes}/weft/{path}", "") for path in blank),
            ],
        )
    if errors := [str(one) for one in unit.diagnostics if one.severity >= Diagnostic.Error]:
        raise ValueError("\n".join(errors))
    return cast(TranslationUnit, unit)
