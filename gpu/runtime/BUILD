load("//tools/build:defs.bzl", "weft_library")

# The interface of a driver, and what is kept for each: memory, shaders and late errors.
weft_library(
    name = "runtime",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//gpu/passes",
    ],
    visibility = [
        "//gpu:__subpackages__",
        "//tests/gpu:__subpackages__",
    ],
    deps = [
        "//array/core",
        "//array/core:types",
        "//gpu/ir",
    ],
)
