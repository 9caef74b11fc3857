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
        "//graph",
        "//graph/nn",
        "//io",
        "//ops/generation",
        "//ops/logic",
        "//ops/manipulation",
        "//ops/math",
    ],
)
