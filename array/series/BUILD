load("//tools/build:defs.bzl", "weft_library")

# The coefficients that every back end's elementary functions use, and the roots of unity.
weft_library(
    name = "series",
    hdrs = [
        "series.h",
        "unit_root.h",
    ],
    visibility = [
        "//array/cpu/fft:__pkg__",
        "//array/elementary:__pkg__",
        "//array/prim:__pkg__",
        "//gpu:__subpackages__",
        "//ops/common:__pkg__",
    ],
)
