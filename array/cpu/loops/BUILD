load("//tools/build:defs.bzl", "weft_kernels")

weft_kernels(
    name = "loops",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//array/cpu:__subpackages__",
        "//tests/array/cpu:__subpackages__",
    ],
    deps = [
        "//array/cpu/runtime",
        "//array/elementary",
        "//array/types",
    ],
)
