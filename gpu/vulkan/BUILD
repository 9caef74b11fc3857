load("//tools/build:defs.bzl", "weft_library")

# Gives `Device::gpu()` its devices, and a Vulkan application the means to share its own.
weft_library(
    name = "vulkan",
    srcs = ["register.cc"],
    hdrs = ["vulkan.h"],
    implementation_deps = [
        ":implementation",
        "//array/runtime",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//third_party:vulkan_headers",
    ],
    alwayslink = True,
)

weft_library(
    name = "implementation",
    srcs = glob(
        ["*.cc"],
        exclude = ["register.cc"],
    ),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//array:prim",
        "//array/base",
        "//array/ir",
        "//array/schedule",
        "//array/types",
        "//gpu",
        "//gpu:lend",
        "//gpu/passes",
        "//gpu/spirv",
        "//third_party:vma",
    ],
    visibility = ["//tests/gpu/vulkan:__pkg__"],
    deps = [
        "//array",
        "//gpu/ir",
        "//gpu/runtime",
        "//third_party:vulkan_headers",
    ],
)
