load("//tools/build:defs.bzl", "weft_library")

# What the engine asks of the operating system: memory, processors and `fork`. It uses nothing of weft's.
weft_library(
    name = "os",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//array/base:__pkg__",
        "//array/cpu/memory:__pkg__",
        "//array/cpu/runtime:__pkg__",
        "//tests/array/cpu/runtime:__pkg__",
    ],
)
