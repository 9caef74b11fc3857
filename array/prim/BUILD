load("//tools/build:defs.bzl", "weft_library")

# The primitives' constructors, which check shapes and promote dtypes. Functions use //array:prim.
weft_library(
    name = "prim",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//array/schedule",
        "//array/series",
    ],
    visibility = [
        "//array:__pkg__",
        "//array/print:__pkg__",
        "//graph:__pkg__",
        "//tests/array/layers:__pkg__",
    ],
    deps = [
        "//array:handle",
        "//array/base",
        "//array/ir",
        "//array/runtime",
        "//array/types",
    ],
)

# The headers that do not expose nodes.
filegroup(
    name = "interface",
    srcs = glob(
        ["*.h"],
        exclude = [
            "emit.h",
            "nodes.h",
            "term.h",
        ],
    ),
    visibility = ["//array:__pkg__"],
)
