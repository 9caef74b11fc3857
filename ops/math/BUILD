load("//tools/build:defs.bzl", "weft_library")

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
