load("//tools/build:defs.bzl", "weft_py_binary")

exports_files([
    "weft.pc",
    "weft-config.cmake",
    "weft-config-version.cmake",
])

weft_py_binary(
    name = "pack",
    srcs = [
        "link.py",
        "pack.py",
    ],
)
