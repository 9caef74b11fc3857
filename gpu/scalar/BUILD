load("//tools/build:defs.bzl", "weft_library")

# The scalar ops, in the shader IR.
weft_library(
    name = "scalar",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//gpu/kernels:__pkg__",
        "//tests/gpu/scalar:__pkg__",
    ],
    deps = [
        "//array/series",
        "//array/types",
        "//gpu/ir",
    ],
)
