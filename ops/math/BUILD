load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "math",
    hdrs = ["math.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":arithmetic",
        ":bitwise",
        ":cumulative",
        ":exponential",
        ":piecewise",
        ":promotion",
        ":reduce",
        ":rounding",
        ":statistics",
        ":trigonometric",
    ],
)

weft_library(
    name = "arithmetic",
    srcs = ["arithmetic.cc"],
    hdrs = ["arithmetic.h"],
    implementation_deps = [":ufunc"],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "bitwise",
    srcs = ["bitwise.cc"],
    hdrs = ["bitwise.h"],
    implementation_deps = [":ufunc"],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "rounding",
    srcs = ["rounding.cc"],
    hdrs = ["rounding.h"],
    implementation_deps = [":ufunc"],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "exponential",
    srcs = ["exponential.cc"],
    hdrs = ["exponential.h"],
    implementation_deps = [
        ":ufunc",
        "//ops/common:convert",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "piecewise",
    srcs = ["piecewise.cc"],
    hdrs = ["piecewise.h"],
    implementation_deps = [
        ":ufunc",
        "//ops/common:convert",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "trigonometric",
    srcs = ["trigonometric.cc"],
    hdrs = ["trigonometric.h"],
    implementation_deps = [
        ":ufunc",
        "//ops/common:convert",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "promotion",
    srcs = ["promotion.cc"],
    hdrs = ["promotion.h"],
    implementation_deps = ["//array:prim"],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "reduce",
    srcs = ["reduce.cc"],
    hdrs = ["reduce.h"],
    implementation_deps = [
        ":fold",
        "//ops/common:convert",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "cumulative",
    srcs = ["cumulative.cc"],
    hdrs = ["cumulative.h"],
    implementation_deps = [":fold"],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "statistics",
    srcs = ["statistics.cc"],
    hdrs = ["statistics.h"],
    implementation_deps = [
        ":reduce",
        ":weights",
        "//array:prim",
        "//ops/common:convert",
        "//ops/common:statistics",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "fold",
    hdrs = ["fold.h"],
    deps = ["//array:prim"],
)

weft_library(
    name = "ufunc",
    srcs = ["ufunc.cc"],
    hdrs = ["ufunc.h"],
    implementation_deps = ["//ops/common:convert"],
    deps = [
        "//array:prim",
        "//ops/common:options",
    ],
)

weft_library(
    name = "weights",
    srcs = ["weights.cc"],
    hdrs = ["weights.h"],
    deps = ["//array:prim"],
)

weft_library(
    name = "products",
    srcs = ["products.cc"],
    hdrs = ["products.h"],
    implementation_deps = ["//array:prim"],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)
