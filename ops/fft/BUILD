load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "fft",
    hdrs = ["fft.h"],
    deps = [
        ":frequencies",
        ":transforms",
    ],
)

weft_library(
    name = "transforms",
    srcs = ["transforms.cc"],
    hdrs = ["transforms.h"],
    implementation_deps = [
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "frequencies",
    srcs = ["frequencies.cc"],
    hdrs = ["frequencies.h"],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/manipulation:rearrange",
    ],
    deps = ["//array"],
)

weft_library(
    name = "scopes",
    hdrs = ["generated/scopes.h"],
    visibility = ["//tests/tools/api:__pkg__"],
    deps = ["//array:prim"],
)
