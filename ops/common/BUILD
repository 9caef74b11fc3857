load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//:internal"])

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
    name = "statistics",
    srcs = ["statistics.cc"],
    hdrs = ["statistics.h"],
    implementation_deps = [
        ":convert",
        "//array:prim",
    ],
    deps = ["//array"],
)
