load("//tools/build:defs.bzl", "weft_library")

# Prints the shader IR as WGSL.
weft_library(
    name = "wgsl",
    srcs = ["wgsl.cc"],
    hdrs = ["wgsl.h"],
    implementation_deps = [
        "//third_party:fmt",
    ],
    visibility = ["//gpu/webgpu:__pkg__"],
    deps = [
        "//gpu/ir",
    ],
)
