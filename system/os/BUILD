load("//tools/build:defs.bzl", "weft_library")

# What the engine asks of the operating system: memory, code, processors and `fork`. It uses nothing of weft's.
weft_library(
    name = "os",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//array/base:__pkg__",
        "//array/cpu/codegen:__pkg__",
        "//array/cpu/memory:__pkg__",
        "//array/cpu/runtime:__pkg__",
        "//tests/array/cpu/codegen:__pkg__",
        "//tests/array/cpu/runtime:__pkg__",
        "//wasm/bridge:__pkg__",
    ],
)
