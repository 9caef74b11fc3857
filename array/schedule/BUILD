load("//tools/build:defs.bzl", "weft_library")

# From a Function to a Plan of kernels, and the interface of the back ends that run those.
weft_library(
    name = "schedule",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:internal"],
    deps = [
        "//array/base",
        "//array/ir",
        "//array/types",
    ],
)
