load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "graph",
    hdrs = ["graph.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":autodiff",
        ":tree",
    ],
)

weft_library(
    name = "tree",
    srcs = ["tree.cc"],
    hdrs = ["tree.h"],
    implementation_deps = ["//array:prim"],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "autodiff",
    srcs = ["autodiff.cc"],
    hdrs = ["autodiff.h"],
    implementation_deps = [
        ":rules",
        "//array:prim",
        "//array/core",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":tree",
        "//array",
    ],
)

# The derivative of each primitive and scalar op.
weft_library(
    name = "rules",
    srcs = glob(["rules/*.cc"]),
    hdrs = glob(["rules/*.h"]),
    deps = [
        "//array",
        "//array:prim",
        "//array/core",
        "//array/core:types",
    ],
)
