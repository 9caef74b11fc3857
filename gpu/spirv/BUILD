load("//tools/build:defs.bzl", "weft_library")

# Prints the shader IR as SPIR-V.
weft_library(
    name = "spirv",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//third_party:spirv_headers",
    ],
    visibility = [
        "//gpu:__subpackages__",
        "//tests/gpu:__subpackages__",
    ],
    deps = [
        "//gpu/ir",
    ],
)
