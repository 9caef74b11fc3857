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
        "//gpu/vulkan:__pkg__",
        "//tests/gpu/support:__pkg__",
        "//tests/gpu/use:__pkg__",
    ],
    deps = [
        "//gpu/ir",
    ],
)
