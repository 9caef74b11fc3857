load("//tools/build:defs.bzl", "weft_library")

# Host buffers and their pool.
weft_library(
    name = "memory",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    optimized = True,
    visibility = ["//array/cpu:__subpackages__"],
    deps = [
        "//array/base",
        "//array/cpu/runtime",
        "//array/ir",
        "//array/types",
    ],
)
