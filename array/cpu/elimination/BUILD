load("//tools/build:defs.bzl", "weft_kernels")

# LU, Cholesky and the triangular solve.
weft_kernels(
    name = "elimination",
    srcs = ["elimination.cc"],
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//array/cpu/memory",
        "//array/cpu/runtime",
    ],
    visibility = ["//array/cpu/passes:__pkg__"],
    deps = [
        "//array/base",
        "//array/cpu/gemm",
        "//array/ir",
    ],
)
