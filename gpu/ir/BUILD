load("//tools/build:defs.bzl", "weft_library")

# The shader IR, and the means of writing it.
weft_library(
    name = "ir",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//gpu:__subpackages__",
        "//tests/gpu:__subpackages__",
    ],
    deps = ["//array/base"],
)
