load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//:internal"])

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
        "//array/core:types",
    ],
)

# ":math/reduce" adds the rows in rows/math/reduce.cc, those of //ops/math:reduce, to the table.
[
    weft_library(
        name = theme,
        srcs = ["rows/{}.cc".format(theme)] + glob(
            ["rows/{}/*.h".format(theme.split("/")[0])],
            allow_empty = True,
        ),
        implementation_deps = [
            ":table",
            "//array" if theme == "array/make" else "//ops/" + theme.replace("/", ":"),
        ],
        alwayslink = True,
    )
    for theme in _THEMES
]
