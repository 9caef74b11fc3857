load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "math",
    hdrs = glob(["*-inl.h"]),
    visibility = [
        "//array/cpu/loops:__pkg__",
        "//tests/array/cpu/math:__pkg__",
    ],
    deps = [
        "//array/series",
        "//third_party:highway",
    ],
)
