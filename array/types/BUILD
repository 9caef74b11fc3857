load("//tools/build:defs.bzl", "weft_library")

# Dtypes and their promotion, scalars and their ops, shapes and layouts.
weft_library(
    name = "types",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//array:library_code",
    ],
    deps = [
        "//array/base",
        "//third_party:fmt",
    ],
)
