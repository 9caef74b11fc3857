load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//tools/cli:__pkg__",
    "//wasm:__subpackages__",
])

_THEMES = [path.removeprefix("rows/").removesuffix(".cc") for path in glob(["rows/*/*.cc"])]

# The table with every function in it.
weft_library(
    name = "registry",
    hdrs = [
        "function.h",
        "registry.h",
        "value.h",
    ],
    deps = [
        ":table",
        "//array",
    ] + _THEMES,
)

# The table alone. It holds the themes that a program links beside it.
weft_library(
    name = "table",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//array",
        "//array/base",
        "//array/types",
    ],
)

weft_library(
    name = "common/bins",
    hdrs = ["rows/common/bins.h"],
    deps = [
        ":table",
        "//ops/common:histogram",
    ],
)

weft_library(
    name = "common/norm_order",
    hdrs = ["rows/common/norm_order.h"],
    deps = [
        ":table",
        "//ops/common:norm",
    ],
)

weft_library(
    name = "common/per_axis",
    hdrs = ["rows/common/per_axis.h"],
    deps = [
        ":table",
        "//ops/math:per_axis",
    ],
)

# The readers of parameter types that several themes take.
_SHARED_READERS = {
    "generation/bin_edges": [":common/bins"],
    "linalg/norm": [":common/norm_order"],
    "math/calculus": [":common/per_axis"],
    "math/histogram": [
        ":common/bins",
        ":common/per_axis",
    ],
    "math/norm": [":common/norm_order"],
    "math/search": [":common/per_axis"],
}

# ":math/reduce" adds the rows in rows/math/reduce.cc, those of //ops/math:reduce, to the table.
[
    weft_library(
        name = theme,
        srcs = ["rows/{}.cc".format(theme)],
        implementation_deps = [
            ":table",
            "//array" if theme == "array/make" else "//ops/" + theme.replace("/", ":"),
        ] + _SHARED_READERS.get(theme, []),
        alwayslink = True,
    )
    for theme in _THEMES
]
