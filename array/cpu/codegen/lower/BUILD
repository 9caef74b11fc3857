load("//tools/build:defs.bzl", "weft_library")

# Turns passes and loops into vector programs.
weft_library(
    name = "lower",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//array/cpu/gemm",
        "//array/cpu/interpreter",
        "//array/cpu/loops",
        "//array/elementary",
    ],
    visibility = ["//array/cpu:__subpackages__"],
    deps = [
        "//array/base",
        "//array/cpu/codegen/ir",
        "//array/ir",
        "//array/schedule",
        "//array/types",
    ],
)
