load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "math",
    hdrs = ["math.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":arithmetic",
        ":bessel",
        ":bitwise",
        ":calculus",
        ":complex",
        ":convolve",
        ":covariance",
        ":cumulative",
        ":dtypes",
        ":einsum",
        ":exponential",
        ":floating",
        ":histogram",
        ":norm",
        ":per_axis",
        ":piecewise",
        ":polynomial",
        ":products",
        ":promotion",
        ":quantile",
        ":reduce",
        ":rounding",
        ":search",
        ":statistics",
        ":trigonometric",
        "//ops/common:options",
    ],
)

weft_library(
    name = "arithmetic",
    srcs = ["arithmetic.cc"],
    hdrs = [
        "arithmetic.h",
        "generated/arithmetic.inc",
    ],
    implementation_deps = [
        ":scopes",
        "//ops/common:ufunc",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "bitwise",
    srcs = ["bitwise.cc"],
    hdrs = [
        "bitwise.h",
        "generated/bitwise.inc",
    ],
    implementation_deps = [
        ":scopes",
        "//ops/common:ufunc",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "rounding",
    srcs = ["rounding.cc"],
    hdrs = [
        "generated/rounding.inc",
        "rounding.h",
    ],
    implementation_deps = [
        ":scopes",
        "//ops/common:ufunc",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "exponential",
    srcs = ["exponential.cc"],
    hdrs = [
        "exponential.h",
        "generated/exponential.inc",
    ],
    implementation_deps = ["//ops/common:ufunc"],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "piecewise",
    srcs = ["piecewise.cc"],
    hdrs = [
        "generated/piecewise.inc",
        "piecewise.h",
    ],
    implementation_deps = [
        ":scopes",
        "//ops/common:convert",
        "//ops/common:ufunc",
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
    hdrs = [
        "generated/trigonometric.inc",
        "trigonometric.h",
    ],
    implementation_deps = ["//ops/common:ufunc"],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "bessel",
    srcs = ["bessel.cc"],
    hdrs = ["bessel.h"],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/common:bessel",
        "//ops/common:half_turns",
        "//ops/common:series",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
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
    name = "dtypes",
    srcs = ["dtypes.cc"],
    hdrs = ["dtypes.h"],
    implementation_deps = [
        ":float_format",
        "//array:prim",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "floating",
    srcs = ["floating.cc"],
    hdrs = [
        "floating.h",
        "generated/floating.inc",
    ],
    implementation_deps = [
        ":float_format",
        ":scopes",
        "//ops/common:ufunc",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "float_format",
    hdrs = ["float_format.h"],
    deps = ["//array"],
)

weft_library(
    name = "reduce",
    srcs = ["reduce.cc"],
    hdrs = [
        "generated/reduce.inc",
        "reduce.h",
    ],
    implementation_deps = [
        ":scopes",
        "//ops/common:convert",
        "//ops/common:fold",
        "//ops/common:headroom",
        "//ops/common:require",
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
    hdrs = [
        "cumulative.h",
        "generated/cumulative.inc",
    ],
    implementation_deps = [
        ":scopes",
        "//ops/common:fold",
        "//ops/common:headroom",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "statistics",
    srcs = ["statistics.cc"],
    hdrs = [
        "generated/statistics.inc",
        "statistics.h",
    ],
    implementation_deps = [
        ":scopes",
        ":weights",
        "//array:prim",
        "//ops/common:convert",
        "//ops/common:fold",
        "//ops/common:headroom",
        "//ops/common:require",
        "//ops/common:statistics",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "covariance",
    srcs = ["covariance.cc"],
    hdrs = [
        "covariance.h",
        "generated/covariance.inc",
    ],
    implementation_deps = [
        ":piecewise",
        ":reduce",
        ":scopes",
        "//array:prim",
        "//ops/common:headroom",
        "//ops/common:require",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "quantile",
    srcs = ["quantile.cc"],
    hdrs = [
        "generated/quantile.inc",
        "quantile.h",
    ],
    implementation_deps = [
        ":scopes",
        ":weights",
        "//array:prim",
        "//ops/common:statistics",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "weights",
    srcs = ["weights.cc"],
    hdrs = ["weights.h"],
    implementation_deps = ["//array:prim"],
    deps = ["//array"],
)

weft_library(
    name = "products",
    srcs = ["products.cc"],
    hdrs = [
        "generated/products.inc",
        "products.h",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/common:headroom",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "einsum",
    srcs = ["einsum.cc"],
    hdrs = ["einsum.h"],
    implementation_deps = [
        ":scopes",
        ":subscripts",
        "//array:prim",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "norm",
    srcs = ["norm.cc"],
    hdrs = [
        "generated/norm.inc",
        "norm.h",
    ],
    implementation_deps = [":scopes"],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:norm",
        "//ops/common:options",
    ],
)

weft_library(
    name = "complex",
    srcs = ["complex.cc"],
    hdrs = [
        "complex.h",
        "generated/complex.inc",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/common:convert",
        "//ops/common:ufunc",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "convolve",
    srcs = ["convolve.cc"],
    hdrs = ["convolve.h"],
    implementation_deps = [
        ":scopes",
        "//array:prim",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "calculus",
    srcs = ["calculus.cc"],
    hdrs = [
        "calculus.h",
        "generated/calculus.inc",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/common:convert",
        "//ops/common:headroom",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":per_axis",
        "//array",
    ],
)

weft_library(
    name = "polynomial",
    srcs = ["polynomial.cc"],
    hdrs = [
        "generated/polynomial.inc",
        "polynomial.h",
    ],
    implementation_deps = [
        ":complex",
        ":convolve",
        ":scopes",
        "//array:prim",
        "//ops/common:headroom",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "search",
    srcs = ["search.cc"],
    hdrs = [
        "generated/search.inc",
        "search.h",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/common:confine",
        "//ops/common:require",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":per_axis",
        "//array",
    ],
)

weft_library(
    name = "histogram",
    srcs = ["histogram.cc"],
    hdrs = [
        "generated/histogram.inc",
        "histogram.h",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/common:convert",
        "//ops/common:headroom",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":per_axis",
        "//array",
        "//ops/common:histogram",
    ],
)

weft_library(
    name = "per_axis",
    hdrs = ["per_axis.h"],
    visibility = ["//ops/registry:__pkg__"],
    deps = ["//array"],
)

weft_library(
    name = "subscripts",
    srcs = ["subscripts.cc"],
    hdrs = ["subscripts.h"],
    implementation_deps = ["//array:prim"],
    deps = ["//array"],
)

weft_library(
    name = "scopes",
    hdrs = ["generated/scopes.h"],
    visibility = ["//tests/tools/api:__pkg__"],
    deps = ["//array:prim"],
)
