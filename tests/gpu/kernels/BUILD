load("//tests/gpu/support:defs.bzl", "weft_gpu_test")
load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "operands",
    testonly = True,
    srcs = ["operands.cc"],
    hdrs = ["operands.h"],
    deps = [
        "//array",
        "//array:prim",
        "//array/schedule",
        "//array/types",
    ],
)

[weft_gpu_test(
    name = name,
    srcs = [name + ".cc"],
    tags = ["manual"],
    visibility = ["//tests/gpu/debian:__pkg__"],
    deps = [
        ":operands",
        "//array",
        "//array:prim",
        "//tests/support:matchers",
    ],
) for name in [
    "scan_test",
    "scatter_test",
    "sort_test",
]]
