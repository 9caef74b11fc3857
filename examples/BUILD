load("//tools/build:defs.bzl", "weft_binary", "weft_library")

weft_binary(
    name = "digits",
    srcs = ["digits.cc"],
    visibility = ["//tests/examples:__pkg__"],
    deps = [
        ":dataset",
        "//:weft",
        "//third_party:cli11",
        "//third_party:fmt",
    ],
)

weft_library(
    name = "dataset",
    srcs = ["dataset.cc"],
    hdrs = ["dataset.h"],
    data = ["//third_party:digits"],
    implementation_deps = [
        "//io:npz",
        "//io:text",
        "//ops/logic",
        "//third_party:fmt",
        "@bazel_tools//tools/cpp/runfiles",
    ],
    local_defines = ['UCI_DIGITS=\\"$(rlocationpath //third_party:digits)\\"'],
    deps = ["//array"],
)
