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
    card = True,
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

weft_library(
    name = "on_both",
    testonly = True,
    srcs = ["on_both.cc"],
    hdrs = ["on_both.h"],
    deps = [
        "//array",
        "//gpu",
        "//gpu/ir",
        "//graph:jit",
        "//ops/generation:random",
        "//tests/support:matchers",
        "//third_party:gtest",
    ],
)

[weft_gpu_test(
    name = name,
    srcs = [name + ".cc"],
    card = True,
    tags = tags,
    deps = [
        ":on_both",
        "//:weft",
        "//tests/graph:random_program",
        "//tests/support:matchers",
    ],
) for name, tags in {
    "fusion_test": [],
    "loop_test": [],
    "product_test": [],
    "random_fusion_test": ["manual"],
}.items()]
