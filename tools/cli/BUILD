load("//tools/build:defs.bzl", "weft_binary", "weft_library")

weft_binary(
    name = "weft",
    visibility = ["//visibility:public"],
    deps = [":main"],
)

weft_library(
    name = "main",
    srcs = ["main.cc"],
    visibility = ["//tools/dist:__pkg__"],
    deps = [
        ":call",
        ":convert",
        ":devices",
        ":diff",
        ":draw",
        ":hash",
        ":info",
        ":terminal",
        "//gpu/vulkan",
        "//third_party:cli11",
    ],
)

weft_library(
    name = "call",
    srcs = ["call.cc"],
    hdrs = ["call.h"],
    implementation_deps = [
        ":arguments",
        ":terminal",
        "//array/types",
        "//graph:explain",
        "//graph:profile",
        "//io:npz",
        "//ops/registry",
    ],
)

weft_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    implementation_deps = [
        "//array/types",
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

weft_library(
    name = "info",
    srcs = ["info.cc"],
    hdrs = ["info.h"],
    implementation_deps = [
        ":array_file",
        "//array/base",
        "//io:summary",
    ],
    deps = [":terminal"],
)

weft_library(
    name = "hash",
    srcs = ["hash.cc"],
    hdrs = ["hash.h"],
    implementation_deps = [
        ":array_file",
        "//array/base",
        "//io:digest",
    ],
    deps = [":terminal"],
)

weft_library(
    name = "diff",
    srcs = ["diff.cc"],
    hdrs = ["diff.h"],
    implementation_deps = [
        ":array_file",
        "//array:prim",
        "//array/base",
        "//array/print",
        "//array/types",
        "//io:summary",
        "//ops/logic:equality",
        "//ops/logic:truth",
        "//ops/manipulation:where",
        "//ops/math:arithmetic",
        "//ops/math:piecewise",
        "//ops/math:reduce",
    ],
    deps = [":terminal"],
)

weft_library(
    name = "convert",
    srcs = ["convert.cc"],
    hdrs = ["convert.h"],
    implementation_deps = [
        ":array_file",
        ":csv",
        ":terminal",
        "//array/base",
        "//array/types",
        "//io:npy",
        "//io:safetensors",
        "//io/table:read",
    ],
    deps = ["//io:text_options"],
)

weft_library(
    name = "csv",
    srcs = ["csv.cc"],
    hdrs = ["csv.h"],
    implementation_deps = [
        ":terminal",
        "//array/types",
        "//io/table:columns",
        "//io/table:write",
    ],
    deps = [":array_file"],
)

weft_library(
    name = "draw",
    srcs = ["draw.cc"],
    hdrs = ["draw.h"],
    implementation_deps = [
        ":array_file",
        ":terminal",
        "//array/base",
        "//io:pictures",
    ],
)

weft_library(
    name = "array_file",
    srcs = ["array_file.cc"],
    hdrs = ["array_file.h"],
    implementation_deps = [
        ":terminal",
        "//array/types",
        "//io:npy",
        "//io:safetensors",
    ],
    deps = [
        ":progress",
        ":source",
        "//array",
        "//io:npz",
    ],
)

weft_library(
    name = "source",
    srcs = ["source.cc"],
    hdrs = ["source.h"],
    implementation_deps = [
        ":terminal",
        "//array/types",
        "//io/format:signature",
    ],
    deps = ["//io:npy"],
)

weft_library(
    name = "progress",
    srcs = ["progress.cc"],
    hdrs = ["progress.h"],
    implementation_deps = ["//array/types"],
)

weft_library(
    name = "terminal",
    srcs = ["terminal.cc"],
    hdrs = ["terminal.h"],
    implementation_deps = [
        "//array/base",
        "//system:files",
    ],
    deps = ["//io:npy"],
)
