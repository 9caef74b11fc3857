load("//tools/build:defs.bzl", "weft_py_binary")
load(":headers.bzl", "headers")

package(default_visibility = ["//tests:__subpackages__"])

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
        "//:weft",
        "//gpu/vulkan",
        "//graph/distributed",
        "//io:formatters",
    ],
)
