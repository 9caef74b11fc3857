load("//tools/build:defs.bzl", "weft_py_binary")
load(":headers.bzl", "headers")

package(default_visibility = ["//tests/tools/docs:__pkg__"])

filegroup(
    name = "sources",
    srcs = glob(["*.py"]),
)

weft_py_binary(
    name = "reference",
    srcs = [":sources"],
    main = "reference.py",
)

headers(
    name = "headers",
    deps = [
        "//array",
        "//array:dlpack",
        "//gpu/vulkan",
        "//graph",
        "//graph/distributed",
        "//graph/nn",
        "//io",
        "//ops/generation",
        "//ops/linalg",
        "//ops/logic",
        "//ops/manipulation",
        "//ops/math",
    ],
)
