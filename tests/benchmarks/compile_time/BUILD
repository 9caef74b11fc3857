load("//tools/build:defs.bzl", "weft_binary", "weft_py_binary")

weft_py_binary(
    name = "compile_time",
    srcs = ["compile_time.py"],
)

weft_binary(
    name = "with_weft",
    srcs = ["with_weft.cc"],
    precompiled = False,
    deps = [
        "//array",
        "//ops/math",
    ],
)

weft_binary(
    name = "with_xtensor",
    srcs = ["with_xtensor.cc"],
    precompiled = False,
    tags = ["manual"],
    deps = ["@weft_xtensor//:library"],
)
