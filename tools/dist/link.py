"""Links binaries that find their libraries beside them, and that name no folder of the build.

Bazel's own links will not do: they carry the paths of the pinned packages, to run in place.
"""

import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Linker:
    compiler: Path
    flags: Sequence[str]  # As Bazel has them for the third-party libraries.

    @property
    def prefix(self) -> Path:
        return self.compiler.parents[1]

    def link(self, output: Path, archives: Sequence[Path], *options: str | Path) -> None:
        (sysroot,) = self.prefix.glob("*/sysroot")
        output.parent.mkdir(parents=True, exist_ok=True)
        command: list[str | Path] = [
            self.compiler,
            "--driver-mode=g++",
            "-fuse-ld=lld",
            "-o",
            output,
        ]
        # The default configuration is the sysroot, and a run path.
        command += ["--no-default-config", f"--sysroot={sysroot}", f"-L{self.prefix}/lib"]
        command += ["-Wl,--as-needed,--gc-sections,--no-undefined,-z,relro,-z,now"]
        command += ["-Wl,--whole-archive", *archives, "-Wl,--no-whole-archive", *options]
        command += [flag for flag in self.flags if not flag.startswith("-Wl,-rpath,")]
        subprocess.run(command, check=True)

    def bundle(self, binary: Path, folder: Path) -> None:
        """Copies into `folder` what `binary` needs at run time, but for the system's C library."""
        needed = re.findall(r"NEEDED.*\[(.*)]", self._tool("readelf", "--dynamic", binary))
        self.bundle_libraries(needed, folder)

    def bundle_libraries(self, names: Sequence[str], folder: Path) -> None:
        """The same for libraries of these names, and what they need."""
        for library in self._find(names):
            copy = folder / library.name
            if not copy.exists():
                self._tool("strip", "--strip-unneeded", "-o", copy, library)
                copy.write_bytes(_without_prefix(copy.read_bytes(), library.parents[1]))
                self.bundle(copy, folder)

    def _find(self, names: Sequence[str]) -> Iterator[Path]:
        folders = [Path(flag[2:]) for flag in self.flags if flag.startswith("-L")]
        for name in names:
            yield from (folder / name for folder in folders if (folder / name).exists())

    def _tool(self, name: str, *arguments: str | Path) -> str:
        return subprocess.check_output([self.prefix / "bin" / name, *arguments], text=True)


def _without_prefix(binary: bytes, prefix: Path) -> bytes:
    """Conda wrote the prefix into some C strings, and padded them to one length. Makes it /usr."""
    return re.sub(
        re.escape(bytes(prefix)) + rb"[^\0]*",
        lambda string: string[0].replace(bytes(prefix), b"/usr").ljust(len(string[0]), b"\0"),
        binary,
    )
