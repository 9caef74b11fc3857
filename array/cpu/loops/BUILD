load("//tools/build:defs.bzl", "weft_kernels")

weft_kernels(
    name = "loops",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = ["//array/cpu/math"],
    visibility = ["//array/cpu:__subpackages__"],
    deps = [
        "//array/cpu/runtime",
        "//array/types",
    ],
)
