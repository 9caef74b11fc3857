"""Writes the code that follows from the declarations of the public functions.

Usage: tools/bazel run //tools/api:generate

The results are checked in, so that building weft needs no parser.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tools.api.comments import comments_file
from tools.api.cpp import PREAMBLE
from tools.api.overloads import overloads_file
from tools.api.parse import parse
from tools.api.rows import SHARED_MEMBERS, rows_file, shared_members_file
from tools.api.scopes import scopes_file
from tools.api.signatures import Signature, read_signatures
from tools.api.trees import result_trees, tree_fields

# The functions of these packages get overloads, scopes and rows, and their results become trees.
PACKAGES = [Path("ops", name) for name in ("generation", "linalg", "logic", "manipulation", "math")]
PACKAGES += [Path("ops/fft"), Path("ops/special"), Path("graph/nn")]
_MAKERS = Path("array/make.h")
_CLASSES = {"Generator": Path("wasm/bridge/generated/generator.cc")}

# These have rows by hand. The first line's pick an overload at run time or convert their result, in
# ops/registry/adapters. The others take what only JavaScript can give, in wasm/bridge.
_BY_HAND = {
    *("arange", "atleast_1d", "atleast_2d", "atleast_3d", "where", "iinfo"),
    *("apply_along_axis", "apply_over_axes", "piecewise", "random.seed"),
    *("fromfunction", "mask_indices", "Generator.spawn"),
}

FOLDERS = [path / "generated" for path in (*PACKAGES, Path("ops/registry"), Path("wasm/bridge"))]


def files() -> dict[Path, str]:
    """The text of each generated file, from the headers under the current directory."""
    headers = [header for package in PACKAGES for header in package.glob("*.h")]
    unit = parse(["weft.h"], blank=[str(_appendix_path(header)) for header in headers])
    signatures = read_signatures(unit)
    return {**dict(_appendices(signatures)), **dict(_descriptions(_first_of_each(signatures)))}


def _appendix_path(header: Path) -> Path:
    return header.parent / "generated" / f"{header.stem}.inc"


def _appendices(signatures: list[Signature]) -> Iterator[tuple[Path, str]]:
    """What each header includes last: the overloads of its functions, and its trees."""
    in_packages = [one for one in signatures if one.header.parent in PACKAGES]
    trees = result_trees(in_packages)
    declared = _grouped(in_packages, lambda one: one.header)
    for header in declared.keys() | {struct.header for struct in trees}:
        text = overloads_file(declared.get(header, [])) or PREAMBLE
        text += tree_fields(struct for struct in trees if struct.header == header)
        if text != PREAMBLE:
            path = _appendix_path(header)
            include = f'#include "weft/{path}"  // IWYU pragma: export\n'
            if not header.read_text().endswith(include):
                raise ValueError(f"{header} must end with {include}")
            yield path, text


def _descriptions(signatures: list[Signature]) -> Iterator[tuple[Path, str]]:
    callable_ = [one for one in signatures if one.owner is None or one.owner in _CLASSES]
    yield Path("wasm/bridge/generated/comments.json"), comments_file(callable_)

    described = [one for one in callable_ if one.header.parent in PACKAGES or one.header == _MAKERS]
    for package in PACKAGES:
        own = (one for one in described if one.header.parent == package)
        yield package / "generated/scopes.h", scopes_file(own)

    yield SHARED_MEMBERS, shared_members_file(described)
    with_rows = (one for one in described if one.dotted_name not in _BY_HAND)
    for path, rows in _grouped(with_rows, _rows_path).items():
        yield path, rows_file(rows)


def _rows_path(signature: Signature) -> Path:
    if signature.owner:
        return _CLASSES[signature.owner]
    header = signature.header
    return Path("ops/registry/generated", header.parent.name, f"{header.stem}.cc")


def _first_of_each(signatures: list[Signature]) -> list[Signature]:
    """Where a name has several declarations, the first is the one that describes it."""
    return [
        overloads[0] for overloads in _grouped(signatures, lambda one: one.dotted_name).values()
    ]


def _grouped[Key](
    signatures: Iterable[Signature], key: Callable[[Signature], Key]
) -> dict[Key, list[Signature]]:
    groups: dict[Key, list[Signature]] = {}
    for signature in signatures:
        groups.setdefault(key(signature), []).append(signature)
    return groups


def on_disk() -> set[Path]:
    return {path for folder in FOLDERS for path in folder.rglob("*") if path.is_file()}


if __name__ == "__main__":
    os.chdir(os.environ["BUILD_WORKSPACE_DIRECTORY"])
    generated = files()
    for stale in on_disk() - generated.keys():
        stale.unlink()
    for file, contents in generated.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(contents)
