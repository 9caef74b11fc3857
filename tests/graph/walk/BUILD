load("//tools/build:defs.bzl", "weft_library")

# The calls that //tests/graph:walk_test makes.
weft_library(
    name = "walk",
    testonly = True,
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//graph/nn",
        "//ops/generation",
        "//ops/linalg:decompose",
        "//ops/manipulation:apply",
        "//ops/manipulation:join",
        "//ops/math",
        "//ops/math:complex",
        "//ops/registry:nn/activations",
        "//ops/registry:nn/attention",
        "//ops/registry:nn/functions",
        "//ops/registry:nn/images",
        "//ops/registry:nn/normalization",
    ],
    visibility = ["//tests/graph:__pkg__"],
    deps = ["//ops/registry:table"],
    alwayslink = True,
)
