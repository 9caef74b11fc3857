load("//tools/build:defs.bzl", "weft_library")

# Nodes, their primitives and buffers, the traces that record them, and Functions.
weft_library(
    name = "ir",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = ["//third_party:fmt"],
    visibility = ["//:internal"],
    deps = [
        "//array/base",
        "//array/types",
    ],
)
