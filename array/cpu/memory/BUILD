load("//tools/build:defs.bzl", "weft_library")

# Host buffers and their pool, and the kernels' scratch memory.
weft_library(
    name = "memory",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = ["//system/os"],
    optimized = True,
    visibility = ["//array/cpu:__subpackages__"],
    deps = [
        "//array/base",
        "//array/cpu/runtime",
        "//array/ir",
        "//array/types",
    ],
)
