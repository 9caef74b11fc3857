load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "cpu",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//array/cpu/gemm",
        "//third_party:highway",
        "//third_party:highway_sort",
    ],
    optimized = True,
    visibility = ["//array:__pkg__"],
    deps = [
        "//array/base",
        "//array/core",
        "//array/cpu/loops",
        "//array/cpu/runtime",
        "//array/types",
    ],
)
