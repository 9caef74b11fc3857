load("//tools/build:defs.bzl", "weft_library")

# How each primitive runs, and how it shares its work among threads.
weft_library(
    name = "passes",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//array/base",
        "//array/cpu/elimination",
        "//array/cpu/fft",
        "//array/cpu/gemm",
        "//third_party:highway",
        "//third_party:highway_sort",
    ],
    optimized = True,
    visibility = ["//array/cpu:__pkg__"],
    deps = [
        "//array/cpu/codegen",
        "//array/cpu/codegen/lower",
        "//array/cpu/interpreter",
        "//array/cpu/loops",
        "//array/cpu/memory",
        "//array/cpu/runtime",
        "//array/schedule",
        "//array/types",
    ],
)
