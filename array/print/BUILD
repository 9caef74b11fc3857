load("//tools/build:defs.bzl", "weft_library")

# Arrays and their elements as NumPy prints them.
weft_library(
    name = "print",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//array/base",
        "//array/prim",
        "//third_party:fmt",
    ],
    visibility = [
        "//array:__pkg__",
        "//io:__subpackages__",
        "//ops/manipulation:__pkg__",
        "//tests/array:__subpackages__",
        "//tools/cli:__pkg__",
    ],
    deps = [
        "//array:handle",
        "//array/types",
    ],
)
