load("//tools/build:defs.bzl", "weft_library")

# Makes nodes, decides when they are computed, and runs plans.
weft_library(
    name = "runtime",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//array:__pkg__",
        "//array/prim:__pkg__",
        "//gpu/vulkan:__pkg__",
        "//gpu/webgpu:__pkg__",
        "//graph:__pkg__",
        "//tests/io:__pkg__",
    ],
    deps = [
        "//array/base",
        "//array/ir",
        "//array/schedule",
        "//array/types",
    ],
)
