load("//tools/build:defs.bzl", "weft_library")

# The primitives, as shaders and their dispatches.
weft_library(
    name = "kernels",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//gpu:__pkg__",
        "//tests/gpu/use:__pkg__",
    ],
    deps = [
        "//array/base",
        "//array/ir",
        "//array/schedule",
        "//array/types",
        "//gpu/ir",
        "//gpu/passes",
        "//gpu/runtime",
        "//gpu/scalar",
    ],
)
