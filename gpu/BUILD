load("//tools/build:defs.bzl", "weft_library")

# A back end for any driver.
weft_library(
    name = "gpu",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//gpu/kernels",
    ],
    visibility = [
        "//gpu:__subpackages__",
        "//tests/gpu:__subpackages__",
    ],
    deps = [
        "//array/core",
        "//array/core:types",
        "//gpu/ir",
        "//gpu/runtime",
    ],
)
