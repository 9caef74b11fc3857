load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "nn",
    srcs = [
        "cell.cc",
        "functions.cc",
        "images.cc",
        "layers.cc",
        "optimizers.cc",
        "replicas.cc",
        "support.cc",
    ],
    hdrs = [
        "cell.h",
        "functions.h",
        "generated/functions.inc",
        "generated/images.inc",
        "images.h",
        "layers.h",
        "nn.h",
        "optimizers.h",
        "replicas.h",
        "support.h",
        "train.h",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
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
