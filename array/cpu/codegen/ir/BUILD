load("//tools/build:defs.bzl", "weft_library")

# The vector program, which lowering writes and the printers read.
weft_library(
    name = "ir",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//array/cpu:__subpackages__",
        "//tests/array/cpu/codegen:__pkg__",
    ],
    deps = ["//array/base"],
)
