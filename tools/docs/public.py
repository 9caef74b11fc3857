"""Which headers are public, and the page of the reference that has each.

As a program, prints their paths.
"""

from collections.abc import Iterator, Sequence

from tools.docs.headers import Header, Reader

# A page covers its headers and those that they export, except any that an earlier page has.
ROOTS = {
    "array": [
        "array/array.h",
        "array/operators.h",
        "array/base/settings.h",
        "array/dlpack.h",
    ],
    "random": ["ops/generation/random.h"],
    "generation": ["ops/generation/generation.h"],
    "manipulation": ["ops/manipulation/manipulation.h"],
    "logic": ["ops/logic/logic.h"],
    "math": ["ops/math/math.h"],
    "special": ["ops/special/special.h"],
    "linalg": ["ops/linalg/linalg.h"],
    "fft": ["ops/fft/fft.h"],
    "graph": ["graph/graph.h"],
    "nn": ["graph/nn/nn.h"],
    "distributed": ["graph/distributed/world.h"],
    "io": ["io/io.h", "io/formatters.h"],
    "vulkan": ["gpu/vulkan/vulkan.h"],
}


def headers() -> dict[str, dict[str, Header]]:
    """The public headers under the current directory, by their page and their path."""
    reader = Reader(root for roots in ROOTS.values() for root in roots)
    seen: set[str] = set()

    def collect(paths: Sequence[str]) -> Iterator[tuple[str, Header]]:
        for path in paths:
            if path not in seen:
                seen.add(path)
                yield path, (header := reader.header(path))
                yield from collect(header.exports)

    return {title: dict(collect(roots)) for title, roots in ROOTS.items()}


if __name__ == "__main__":
    print(*(path for page in headers().values() for path in page), sep="\n")
