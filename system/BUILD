load("//tools/build:defs.bzl", "weft_library")

# Files, and the names and texts in them, below everything that reads or writes one.
weft_library(
    name = "files",
    srcs = [
        "file.cc",
        "unicode.cc",
        "write_file.cc",
    ],
    hdrs = [
        "bytes.h",
        "fault.h",
        "file.h",
        "unicode.h",
        "write_file.h",
    ],
    visibility = [
        "//graph:__pkg__",
        "//io:__subpackages__",
        "//tests:__subpackages__",
        "//tools/cli:__pkg__",
    ],
    deps = [
        "//array/base",
        "//array/types",
    ],
)

weft_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    implementation_deps = ["//array/types"],
    visibility = [
        "//graph:__pkg__",
        "//io:__subpackages__",
    ],
)
