load("//tools/build:defs.bzl", "weft_library")

# Prints a vector program as AVX2 or AVX-512.
weft_library(
    name = "x86",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//array/cpu/codegen:__pkg__"],
    deps = [
        "//array/base",
        "//array/cpu/codegen/ir",
        "//third_party:xbyak",
    ],
)
