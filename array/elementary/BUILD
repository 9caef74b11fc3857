load("//tools/build:defs.bzl", "weft_library")

# Each elementary function, written once for the interpreter and for generated code.
weft_library(
    name = "elementary",
    hdrs = glob(["*.h"]),
    visibility = ["//array/cpu:__subpackages__"],
    deps = [
        "//array/series",
        "//array/types",
    ],
)
