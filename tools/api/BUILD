load("//tools/build:defs.bzl", "weft_py_binary")

package(default_visibility = ["//:internal"])

filegroup(
    name = "parse",
    srcs = ["parse.py"],
)

filegroup(
    name = "sources",
    srcs = glob(["*.py"]),
)

weft_py_binary(
    name = "generate",
    srcs = [":sources"],
    environment = "libclang",
    main = "generate.py",
)
