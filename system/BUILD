load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    implementation_deps = ["//array/core:types"],
    visibility = ["//:internal"],
)
