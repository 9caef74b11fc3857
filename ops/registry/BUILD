load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//tools/cli:__pkg__",
    "//wasm:__subpackages__",
])

_THEMES = [path.removeprefix("generated/").removesuffix(".cc") for path in glob(["generated/*/*.cc"])]

# The libraries of the themes that are not in ops/.
_ELSEWHERE = {
    "array": "//array",
    "nn": "//graph/nn",
}

# The table with every function of NumPy in it.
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
    ] + [theme for theme in _THEMES if not theme.startswith("nn/")],
)

# The table alone. It holds the themes that a program links beside it.
weft_library(
    name = "table",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["readers.h"],
    ),
    deps = [
        "//array",
        "//array/base",
        "//array/types",
    ],
)

# What the generated rows share.
weft_library(
    name = "readers",
    hdrs = [
        "generated/options.h",
        "readers.h",
    ],
    deps = [
        ":table",
        "//ops/common:histogram",
        "//ops/common:norm",
        "//ops/common:options",
        "//ops/generation:grid",
        "//ops/math:dtypes",
        "//ops/math:histogram",
        "//ops/math:per_axis",
        "//ops/math:products",
        "//ops/math:promotion",
        "//ops/math:search",
        "//ops/math:statistics",
    ],
)

# ":math/reduce" adds the functions of //ops/math:reduce to the table.
[
    weft_library(
        name = theme,
        srcs = glob(["*/{}.cc".format(theme)]),
        implementation_deps = [
            ":readers",
            ":table",
            _ELSEWHERE.get(
                theme.split("/")[0],
                "//ops/" + theme.replace("/", ":"),
            ),
        ],
        alwayslink = True,
    )
    for theme in _THEMES
]

filegroup(
    name = "generated_files",
    srcs = glob(["generated/**"]),
    visibility = ["//tests/tools/api:__pkg__"],
)
