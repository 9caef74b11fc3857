load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "random",
    srcs = [
        "distributions.cc",
        "random.cc",
        "sampling.cc",
    ],
    hdrs = ["random.h"],
    implementation_deps = [
        ":require",
        "//array:prim",
        "//array/core",
    ],
    deps = [
        ":optional_shape",
        "//array",
    ],
)

weft_library(
    name = "optional_shape",
    hdrs = ["optional_shape.h"],
    visibility = ["//visibility:private"],
    deps = ["//array"],
)

weft_library(
    name = "require",
    hdrs = ["require.h"],
    visibility = ["//visibility:private"],
    deps = ["//array:prim"],
)
