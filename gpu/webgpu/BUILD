load("//tools/build:defs.bzl", "weft_library")

# The C++ half of the WebGPU back end. What it imports, //wasm:src/webgpu/imports.ts provides.
weft_library(
    name = "webgpu",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//array/base",
        "//array/ir",
        "//array/runtime",
        "//array/types",
        "//gpu",
        "//gpu:lend",
        "//gpu/wgsl",
    ],
    target_compatible_with = ["@platforms//cpu:wasm32"],
    visibility = ["//wasm/bridge:__pkg__"],
    deps = [
        "//array",
        "//gpu/ir",
        "//gpu/runtime",
    ],
)
