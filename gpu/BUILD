load("//tools/build:defs.bzl", "weft_library")

# A back end for any driver.
weft_library(
    name = "gpu",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    implementation_deps = [
        "//array/base",
        "//gpu/kernels",
    ],
    visibility = [
        "//gpu/vulkan:__pkg__",
        "//gpu/webgpu:__pkg__",
        "//tests/gpu:__pkg__",
        "//tests/gpu/kernels:__pkg__",
        "//tests/gpu/use:__pkg__",
        "//tests/gpu/vulkan:__pkg__",
    ],
    deps = [
        "//array/schedule",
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
        "//array/ir",
    ],
    visibility = [
        "//gpu/vulkan:__pkg__",
        "//gpu/webgpu:__pkg__",
    ],
    deps = [
        "//array",
        "//gpu/runtime",
    ],
)
