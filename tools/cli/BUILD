load("//tools/build:defs.bzl", "weft_binary", "weft_library")

weft_binary(
    name = "weft",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":call",
        ":devices",
        "//third_party:cli11",
    ],
)

weft_library(
    name = "call",
    srcs = ["call.cc"],
    hdrs = ["call.h"],
    implementation_deps = [
        ":arguments",
        "//array/core:types",
        "//io:npz",
        "//ops/registry",
    ],
)

weft_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    implementation_deps = [
        "//array/core:types",
        "//io:npy",
        "//third_party:fast_float",
        "//third_party:nlohmann_json",
    ],
    deps = ["//ops/registry:table"],
)

weft_library(
    name = "devices",
    srcs = ["devices.cc"],
    hdrs = ["devices.h"],
    implementation_deps = ["//array"],
)
