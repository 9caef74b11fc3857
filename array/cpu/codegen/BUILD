load("//tools/build:defs.bzl", "weft_library")

# When to generate code, the cache that holds it, and how it is run.
weft_library(
    name = "codegen",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//array/cpu/runtime",
        "//system/os",
    ] + select({
        "//tools/build:x86_64": ["//array/cpu/codegen/x86"],
        "//conditions:default": ["//array/cpu/codegen/wasm"],
    }),
    visibility = [
        "//array/cpu:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//array/base",
        "//array/cpu/codegen/ir",
        "//array/cpu/memory",
    ],
)
