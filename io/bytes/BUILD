load("//tools/build:defs.bzl", "weft_library")

# Moves bytes to and from files, streams and memory, whatever their format.
weft_library(
    name = "bytes",
    srcs = [
        "file.cc",
        "input.cc",
        "output.cc",
        "reader.cc",
        "unicode.cc",
    ],
    hdrs = [
        "bytes.h",
        "fault.h",
        "file.h",
        "input.h",
        "limit.h",
        "output.h",
        "reader.h",
        "unicode.h",
    ],
    implementation_deps = [
        "//array:prim",
        "//array/core",
    ],
    visibility = ["//:internal"],
    deps = [
        "//array",
        "//array/core:types",
        "//io:endpoints",
    ],
)
