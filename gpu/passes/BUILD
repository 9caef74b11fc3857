load("//tools/build:defs.bzl", "weft_library")

# Rewrites a shader into what a device can run.
weft_library(
    name = "passes",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//gpu/kernels:__pkg__",
        "//gpu/runtime:__pkg__",
        "//gpu/vulkan:__pkg__",
        "//tests/gpu/scalar:__pkg__",
    ],
    deps = [
        "//gpu/ir",
    ],
)
