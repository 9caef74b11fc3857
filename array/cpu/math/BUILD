load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "math",
    hdrs = glob(["*-inl.h"]),
    visibility = [
        "//array/cpu:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//array/series",
        "//third_party:highway",
    ],
)
