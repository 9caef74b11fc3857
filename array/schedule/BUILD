load("//tools/build:defs.bzl", "weft_library")

# From a Function to a Plan of kernels, and the interface of the back ends that run those.
weft_library(
    name = "schedule",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//array:__pkg__",
        "//array/cpu:__subpackages__",
        "//array/prim:__pkg__",
        "//array/runtime:__pkg__",
        "//gpu:__subpackages__",
        "//graph:__pkg__",
        "//tests/gpu/kernels:__pkg__",
    ],
    deps = [
        "//array/base",
        "//array/ir",
        "//array/types",
    ],
)
