load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "linalg",
    hdrs = ["linalg.h"],
    deps = [
        ":decompose",
        ":least_squares",
        ":norm",
        ":solve",
    ],
)

weft_library(
    name = "decompose",
    srcs = [
        "decompose.cc",
        "derivatives.cc",
    ],
    hdrs = [
        "decompose.h",
        "derivatives.h",
        "generated/decompose.inc",
    ],
    implementation_deps = [
        ":matrices",
        ":scopes",
        ":solve",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "least_squares",
    srcs = ["least_squares.cc"],
    hdrs = [
        "generated/least_squares.inc",
        "least_squares.h",
    ],
    implementation_deps = [
        ":decompose",
        ":matrices",
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "norm",
    srcs = ["norm.cc"],
    hdrs = [
        "generated/norm.inc",
        "norm.h",
    ],
    implementation_deps = [
        ":decompose",
        ":scopes",
        "//array:prim",
    ],
    deps = [
        "//array",
        "//ops/common:norm",
        "//ops/common:options",
    ],
)

weft_library(
    name = "solve",
    srcs = ["solve.cc"],
    hdrs = [
        "generated/solve.inc",
        "solve.h",
    ],
    implementation_deps = [
        ":matrices",
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "matrices",
    srcs = ["matrices.cc"],
    hdrs = ["matrices.h"],
    implementation_deps = ["//array/base"],
    visibility = ["//visibility:private"],
    deps = [
        "//array",
        "//array:prim",
        "//ops/linalg/kernels",
    ],
)

weft_library(
    name = "scopes",
    hdrs = ["generated/scopes.h"],
    visibility = ["//tests/tools/api:__pkg__"],
    deps = ["//array:prim"],
)
