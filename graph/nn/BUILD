load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "nn",
    srcs = glob(["*.cc"]),
    hdrs = glob([
        "*.h",
        "generated/*.inc",
    ]),
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//graph:control",
        "//ops/common:norm",
        "//ops/common:statistics",
        "//ops/generation:random",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//array/base",
        "//graph:autodiff",
        "//graph:jit",
        "//graph:tree",
    ],
)

weft_library(
    name = "scopes",
    hdrs = ["generated/scopes.h"],
    visibility = ["//tests/tools/api:__pkg__"],
    deps = ["//array:prim"],
)
