load("//tools/build:defs.bzl", "OPTIMIZED_COPTS", "weft_library")

weft_library(
    name = "cpu",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = OPTIMIZED_COPTS,
    implementation_deps = [
        "//array/cpu/gemm",
        "//third_party:highway",
        "//third_party:highway_sort",
    ],
    visibility = ["//array:__pkg__"],
    deps = [
        "//array/core",
        "//array/core:types",
        "//array/cpu/loops",
        "//array/cpu/runtime",
    ],
)
