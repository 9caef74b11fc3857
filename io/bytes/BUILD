load("//tools/build:defs.bzl", "weft_library")

# Moves bytes to and from files, streams and memory, whatever their format.
weft_library(
    name = "bytes",
    srcs = [
        "input.cc",
        "output.cc",
        "reader.cc",
    ],
    hdrs = [
        "input.h",
        "limit.h",
        "output.h",
        "reader.h",
    ],
    implementation_deps = [
        "//array:parallel",
        "//array:prim",
    ],
    visibility = ["//io:__subpackages__"],
    deps = [
        "//array",
        "//array/types",
        "//io:endpoints",
        "//system:files",
    ],
)
