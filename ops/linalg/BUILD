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
    ],
    implementation_deps = [
        ":matrices",
        ":solve",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "least_squares",
    srcs = ["least_squares.cc"],
    hdrs = ["least_squares.h"],
    implementation_deps = [
        ":decompose",
        ":matrices",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "norm",
    srcs = ["norm.cc"],
    hdrs = ["norm.h"],
    implementation_deps = [
        ":decompose",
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
    hdrs = ["solve.h"],
    implementation_deps = [
        ":matrices",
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
