load("//tools/build:defs.bzl", "weft_library")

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
        "//ops/generation",
        "//ops/linalg",
        "//ops/logic",
        "//ops/manipulation",
        "//ops/math",
    ],
)

exports_files(
    ["README.md"],
    visibility = ["//tests/docs:__pkg__"],
)
