load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = [
    "//graph/nn:__pkg__",
    "//ops:__subpackages__",
])

weft_library(
    name = "options",
    hdrs = ["options.h"],
    deps = ["//array"],
)

weft_library(
    name = "convert",
    hdrs = ["convert.h"],
    deps = ["//array:prim"],
)

weft_library(
    name = "require",
    hdrs = ["require.h"],
    deps = ["//array:prim"],
)

weft_library(
    name = "headroom",
    srcs = ["headroom.cc"],
    hdrs = ["headroom.h"],
    implementation_deps = [":require"],
    deps = [
        "//array",
        "//array:prim",
    ],
)

weft_library(
    name = "statistics",
    srcs = [
        "quantile.cc",
        "statistics.cc",
    ],
    hdrs = ["statistics.h"],
    implementation_deps = [
        ":convert",
        ":headroom",
        ":require",
        ":root",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "histogram",
    srcs = ["histogram.cc"],
    hdrs = ["histogram.h"],
    implementation_deps = [
        ":convert",
        ":headroom",
        ":require",
        ":statistics",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "norm",
    srcs = ["norm.cc"],
    hdrs = ["norm.h"],
    implementation_deps = [
        ":headroom",
        ":root",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "series",
    hdrs = ["series.h"],
    deps = [
        "//array:prim",
        "//array/series",
    ],
)

weft_library(
    name = "half_turns",
    hdrs = ["half_turns.h"],
    deps = ["//array:prim"],
)

weft_library(
    name = "bessel",
    srcs = ["bessel.cc"],
    hdrs = ["bessel.h"],
    implementation_deps = [
        ":series",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "root",
    hdrs = ["root.h"],
    deps = [
        "//array",
        "//array:prim",
    ],
)

weft_library(
    name = "fold",
    hdrs = ["fold.h"],
    deps = ["//array:prim"],
)

weft_library(
    name = "confine",
    hdrs = ["confine.h"],
    deps = ["//array:prim"],
)

weft_library(
    name = "main_diagonal",
    hdrs = ["main_diagonal.h"],
    deps = ["//array:prim"],
)

weft_library(
    name = "ufunc",
    srcs = ["ufunc.cc"],
    hdrs = ["ufunc.h"],
    implementation_deps = [":convert"],
    deps = [
        ":options",
        "//array:prim",
    ],
)
