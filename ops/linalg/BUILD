load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "linalg",
    hdrs = ["linalg.h"],
    deps = [
        ":cholesky",
        ":decompose",
        ":expm",
        ":least_squares",
        ":norm",
        ":polynomial",
        ":products",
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
        ":elimination",
        ":host",
        ":matrices",
        ":scopes",
        "//array:prim",
    ],
    deps = [
        ":cholesky",
        "//array",
    ],
)

weft_library(
    name = "least_squares",
    srcs = ["least_squares.cc"],
    hdrs = [
        "generated/least_squares.inc",
        "least_squares.h",
        "minimum_norm.h",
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
        ":matrices",
        ":scopes",
        ":solve",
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
    srcs = [
        "cofactors.cc",
        "solve.cc",
    ],
    hdrs = [
        "cofactors.h",
        "generated/solve.inc",
        "solve.h",
    ],
    implementation_deps = [
        ":elimination",
        ":matrices",
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "cholesky",
    srcs = ["cholesky.cc"],
    hdrs = ["cholesky.h"],
    implementation_deps = [
        ":elimination",
        ":matrices",
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "expm",
    srcs = ["expm.cc"],
    hdrs = ["expm.h"],
    implementation_deps = [
        ":elimination",
        ":matrices",
        ":scopes",
        "//array:prim",
        "//graph:control",
    ],
    deps = ["//array"],
)

weft_library(
    name = "products",
    srcs = ["products.cc"],
    hdrs = ["products.h"],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/generation:diagonal",
        "//ops/manipulation:transpose",
    ],
    deps = [
        "//array",
        "//ops/math:products",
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
        ":decompose",
        ":least_squares",
        ":matrices",
        ":norm",
        ":scopes",
        "//array:prim",
        "//ops/generation:vander",
    ],
    deps = ["//array"],
)

weft_library(
    name = "matrices",
    srcs = ["matrices.cc"],
    hdrs = ["matrices.h"],
    visibility = ["//visibility:private"],
    deps = [
        "//array",
        "//array:prim",
    ],
)

weft_library(
    name = "elimination",
    srcs = [
        "complex_elimination.cc",
        "elimination.cc",
    ],
    hdrs = [
        "complex_elimination.h",
        "elimination.h",
    ],
    implementation_deps = [":matrices"],
    visibility = ["//visibility:private"],
    deps = [
        "//array",
        "//array:prim",
    ],
)

# What depends on this needs LAPACK.
weft_library(
    name = "host",
    srcs = ["host.cc"],
    hdrs = ["host.h"],
    implementation_deps = [
        ":matrices",
        "//array:parallel",
        "//array/base",
    ],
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
