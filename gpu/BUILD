load("//tools/build:defs.bzl", "weft_library")

# A back end for any driver.
weft_library(
    name = "gpu",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    implementation_deps = [
        "//gpu/kernels",
    ],
    visibility = [
        "//gpu:__subpackages__",
        "//tests/gpu:__subpackages__",
    ],
    deps = [
        "//array/core",
        "//array/core:types",
        "//gpu/ir",
        "//gpu/runtime",
    ],
)

# An array's elements, for an application to read on the device.
weft_library(
    name = "lend",
    srcs = ["lend.cc"],
    hdrs = ["lend.h"],
    implementation_deps = [
        "//array:prim",
        "//array/core",
    ],
    visibility = ["//gpu:__subpackages__"],
    deps = [
        "//array",
        "//gpu/runtime",
    ],
)
