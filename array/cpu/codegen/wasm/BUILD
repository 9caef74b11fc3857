load("//tools/build:defs.bzl", "weft_library")

# Prints a vector program as a WebAssembly module.
weft_library(
    name = "wasm",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//array/cpu/codegen:__pkg__"],
    deps = ["//array/cpu/codegen/ir"],
)
