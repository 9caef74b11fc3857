load("//tools/build:defs.bzl", "weft_library")

# Nodes, their primitives and buffers, the traces that record them, and Functions.
weft_library(
    name = "ir",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = ["//third_party:fmt"],
    visibility = [
        "//array:__pkg__",
        "//array/cpu:__subpackages__",
        "//array/prim:__pkg__",
        "//array/runtime:__pkg__",
        "//array/schedule:__pkg__",
        "//gpu:__subpackages__",
        "//graph:__pkg__",
        "//tests/array:__subpackages__",
        "//tests/io:__pkg__",
    ],
    deps = [
        "//array/base",
        "//array/types",
    ],
)
