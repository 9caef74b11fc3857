load("//tools/build:defs.bzl", "weft_library")
load("//tools/dist:defs.bzl", "distribution")

exports_files(
    [".clang-tidy"],
    visibility = ["//tools/build:__pkg__"],
)

# Who may depend on what is not public. Within this, dependencies point down the table in
# docs/architecture.md.
package_group(
    name = "internal",
    packages = ["//..."],
)

weft_library(
    name = "weft",
    hdrs = ["weft.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//array:dlpack",
        "//graph",
        "//graph/nn",
        "//io",
        "//ops/fft",
        "//ops/generation",
        "//ops/generation:multivariate_normal",
        "//ops/linalg",
        "//ops/logic",
        "//ops/manipulation",
        "//ops/math",
        "//ops/special",
    ],
)

distribution(
    name = "dist",
    out = "weft.tar.gz",
    visibility = ["//tests/consumer:__pkg__"],
)

exports_files(
    [
        "MODULE.bazel",
        "README.md",
    ],
    visibility = ["//tests:__subpackages__"],
)
