load("//tools/build:defs.bzl", "weft_library")

# Text tables, for loadtxt and for the command line.
weft_library(
    name = "read",
    srcs = [
        "cells.cc",
        "layout.cc",
        "numbers.cc",
        "parse.cc",
        "read.cc",
        "rows.cc",
        "separator.cc",
        "source.cc",
    ],
    hdrs = [
        "cells.h",
        "layout.h",
        "numbers.h",
        "parse.h",
        "read.h",
        "rows.h",
        "separator.h",
        "source.h",
    ],
    implementation_deps = [
        "//array:parallel",
        "//array:prim",
        "//array/base",
        "//io/bytes",
        "//io/codec:deflate",
        "//io/format:signature",
        "//system:files",
        "//third_party:fast_float",
    ],
    visibility = [
        "//io:__pkg__",
        "//tests/fuzz:__pkg__",
        "//tests/io/table:__pkg__",
        "//tools/cli:__pkg__",
    ],
    deps = [
        "//array",
        "//array/types",
        "//io:endpoints",
        "//io:text_options",
    ],
)

weft_library(
    name = "write",
    srcs = [
        "row_format.cc",
        "write.cc",
    ],
    hdrs = [
        "row_format.h",
        "write.h",
    ],
    implementation_deps = [
        "//array:parallel",
        "//array:prim",
        "//array/print",
        "//io/bytes",
        "//system:files",
    ],
    visibility = [
        "//io:__pkg__",
        "//tools/cli:__pkg__",
    ],
    deps = [
        "//array",
        "//array/types",
        "//io:endpoints",
        "//io:text_options",
    ],
)

# CSV with text in it, for the command line.
weft_library(
    name = "columns",
    srcs = ["columns.cc"],
    hdrs = ["columns.h"],
    implementation_deps = [
        "//array:prim",
        "//array/types",
        "//io/bytes",
    ],
    visibility = [
        "//tests/io/table:__pkg__",
        "//tools/cli:__pkg__",
    ],
    deps = [
        "//array",
        "//io:endpoints",
    ],
)
