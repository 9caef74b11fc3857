load("//tools/build:defs.bzl", "weft_library")

# Nodes, the planner, and the interface of a back end.
weft_library(
    name = "core",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = ["//third_party:fmt"],
    visibility = ["//:internal"],
    deps = [
        "//array/base",
        "//array/ir",
        "//array/types",
    ],
)
