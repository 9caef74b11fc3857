load("//tools/build:defs.bzl", "weft_library")

# Makes nodes, decides when they are computed, and runs plans.
weft_library(
    name = "runtime",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:internal"],
    deps = [
        "//array/base",
        "//array/ir",
        "//array/schedule",
        "//array/types",
    ],
)
