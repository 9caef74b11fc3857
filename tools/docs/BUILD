load("//tools/build:defs.bzl", "weft_py_binary")
load(":headers.bzl", "headers")

package(default_visibility = ["//tests:__subpackages__"])

filegroup(
    name = "sources",
    srcs = glob(["*.py"]) + ["//tools/api:parse"],
)

weft_py_binary(
    name = "reference",
    srcs = [":sources"],
    environment = "libclang",
    main = "reference.py",
)

weft_py_binary(
    name = "public",
    srcs = [":sources"],
    data = [":headers"],
    environment = "libclang",
    main = "public.py",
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
