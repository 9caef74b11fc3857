load("//tools/build:defs.bzl", "weft_library")

# The CPU's back end: whole kernels, made of the passes below it.
weft_library(
    name = "cpu",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    optimized = True,
    visibility = ["//array:__pkg__"],
    deps = [
        "//array/base",
        "//array/cpu/codegen",
        "//array/cpu/codegen/lower",
        "//array/cpu/interpreter",
        "//array/cpu/loops",
        "//array/cpu/memory",
        "//array/cpu/passes",
        "//array/cpu/runtime",
        "//array/ir",
        "//array/schedule",
    ],
)
