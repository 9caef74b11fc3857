load("//tools/build:defs.bzl", "weft_library")

# Runs a pass's program over tiles.
weft_library(
    name = "interpreter",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    optimized = True,
    visibility = ["//array/cpu:__subpackages__"],
    deps = [
        "//array/base",
        "//array/cpu/loops",
        "//array/cpu/memory",
        "//array/cpu/runtime",
        "//array/schedule",
        "//array/types",
    ],
)
