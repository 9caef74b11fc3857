load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "generation",
    hdrs = ["generation.h"],
    deps = [
        ":bin_edges",
        ":convert",
        ":diagonal",
        ":fill",
        ":from_function",
        ":grid",
        ":pad",
        ":random",
        ":spacing",
        ":triangle",
        ":vander",
        ":window",
        "//array",
    ],
)

weft_library(
    name = "bin_edges",
    srcs = ["bin_edges.cc"],
    hdrs = [
        "bin_edges.h",
        "generated/bin_edges.inc",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
    ],
    deps = [
        "//array",
        "//ops/common:histogram",
    ],
)

weft_library(
    name = "convert",
    srcs = ["convert.cc"],
    hdrs = ["convert.h"],
    implementation_deps = [
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "diagonal",
    srcs = ["diagonal.cc"],
    hdrs = [
        "diagonal.h",
        "generated/diagonal.inc",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/common:convert",
        "//ops/common:fold",
        "//ops/common:main_diagonal",
    ],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "fill",
    srcs = ["fill.cc"],
    hdrs = [
        "fill.h",
        "generated/fill.inc",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/common:convert",
    ],
    deps = [
        ":optional_shape",
        "//array",
    ],
)

weft_library(
    name = "from_function",
    srcs = ["from_function.cc"],
    hdrs = ["from_function.h"],
    implementation_deps = [
        ":grid",
        "//array:prim",
    ],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "grid",
    srcs = ["grid.cc"],
    hdrs = ["grid.h"],
    implementation_deps = [
        ":scopes",
        ":spacing",
        "//array:prim",
        "//ops/common:convert",
    ],
    deps = ["//array"],
)

weft_library(
    name = "pad",
    srcs = ["pad.cc"],
    hdrs = [
        "generated/pad.inc",
        "pad.h",
    ],
    implementation_deps = [
        ":scopes",
        ":spacing",
        "//array:prim",
        "//ops/common:convert",
        "//ops/common:statistics",
    ],
    deps = ["//array"],
)

weft_library(
    name = "random",
    srcs = [
        "counts.cc",
        "distributions.cc",
        "gamma.cc",
        "inversion.cc",
        "random.cc",
        "sampling.cc",
    ],
    hdrs = ["random.h"],
    implementation_deps = [
        ":draw",
        ":noise",
        ":scopes",
        "//array:prim",
        "//array/base",
        "//ops/common:convert",
        "//ops/common:require",
        "//ops/special:gamma",
        "//ops/special:gaussian",
    ],
    deps = [
        ":optional_shape",
        "//array",
        "//ops/common:options",
    ],
)

# The one method of Generator that needs linear algebra.
weft_library(
    name = "multivariate_normal",
    srcs = ["multivariate_normal.cc"],
    implementation_deps = [
        ":draw",
        ":scopes",
        "//array:prim",
        "//ops/linalg:decompose",
    ],
    deps = [":random"],
)

weft_library(
    name = "draw",
    srcs = ["draw.cc"],
    hdrs = ["draw.h"],
    implementation_deps = [
        "//array:prim",
        "//ops/common:require",
    ],
    visibility = ["//visibility:private"],
    deps = ["//array"],
)

weft_library(
    name = "noise",
    srcs = ["noise.cc"],
    hdrs = ["noise.h"],
    implementation_deps = [
        "//array:prim",
        "//ops/common:series",
    ],
    visibility = ["//visibility:private"],
    deps = ["//array"],
)

weft_library(
    name = "spacing",
    srcs = ["spacing.cc"],
    hdrs = [
        "generated/spacing.inc",
        "spacing.h",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/common:convert",
        "//ops/common:headroom",
        "//ops/common:require",
    ],
    deps = ["//array"],
)

weft_library(
    name = "triangle",
    srcs = ["triangle.cc"],
    hdrs = [
        "generated/triangle.inc",
        "triangle.h",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "vander",
    srcs = ["vander.cc"],
    hdrs = [
        "generated/vander.inc",
        "vander.h",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "window",
    srcs = ["window.cc"],
    hdrs = ["window.h"],
    implementation_deps = [
        "//array:prim",
        "//array/base",
        "//ops/common:bessel",
    ],
    deps = ["//array"],
)

weft_library(
    name = "optional_shape",
    hdrs = ["optional_shape.h"],
    visibility = ["//visibility:private"],
    deps = ["//array"],
)

weft_library(
    name = "scopes",
    hdrs = ["generated/scopes.h"],
    visibility = ["//tests/tools/api:__pkg__"],
    deps = ["//array:prim"],
)
