load("//tests/gpu/support:defs.bzl", "weft_gpu_test")
load("//tools/build:defs.bzl", "weft_library", "weft_test")

weft_library(
    name = "interpreter",
    testonly = True,
    srcs = ["interpreter.cc"],
    hdrs = ["interpreter.h"],
    deps = ["//gpu/ir"],
)

weft_library(
    name = "cases",
    testonly = True,
    srcs = [
        "cases.cc",
        "reference.cc",
    ],
    hdrs = [
        "cases.h",
        "reference.h",
    ],
    deps = [
        "//array/types",
        "//third_party:gtest",
    ],
)

weft_test(
    name = "passes_test",
    srcs = ["passes_test.cc"],
    deps = [
        ":cases",
        ":interpreter",
        "//gpu/passes",
    ],
)

weft_test(
    name = "scalar_ops_test",
    srcs = ["scalar_ops_test.cc"],
    deps = [
        ":cases",
        ":interpreter",
        "//gpu/passes",
        "//gpu/scalar",
    ],
)

weft_gpu_test(
    name = "device_test",
    srcs = ["device_test.cc"],
    tags = ["manual"],
    visibility = ["//tests/gpu/debian:__pkg__"],
    deps = [
        ":cases",
        "//array",
        "//array:prim",
        "//ops/logic:classify",
        "//ops/manipulation:take",
        "//ops/manipulation:where",
        "//ops/math:arithmetic",
        "//ops/math:trigonometric",
    ],
)
