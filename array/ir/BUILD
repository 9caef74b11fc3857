load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "ir",
    hdrs = glob(["*.h"]),
    visibility = ["//:internal"],
    deps = ["//array/base"],
)
