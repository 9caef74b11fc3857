load("//tools/build:defs.bzl", "weft_library")

# The interface of a driver, and what is kept for each: memory, shaders, commands and late errors.
weft_library(
    name = "runtime",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = ["//gpu/passes"],
    visibility = [
        "//gpu:__pkg__",
        "//gpu/kernels:__pkg__",
        "//gpu/vulkan:__pkg__",
        "//gpu/webgpu:__pkg__",
        "//tests/gpu/use:__pkg__",
        "//tests/gpu/vulkan:__pkg__",
    ],
    deps = [
        "//array/base",
        "//array/ir",
        "//array/schedule",
        "//array/types",
        "//gpu/ir",
    ],
)
