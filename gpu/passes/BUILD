load("//tools/build:defs.bzl", "weft_library")

# Rewrites a shader into what a device can run.
weft_library(
    name = "passes",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//gpu:__subpackages__",
        "//tests/gpu:__subpackages__",
    ],
    deps = [
        "//array/core:types",
        "//gpu/ir",
    ],
)
