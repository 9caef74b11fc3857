load("//tools/build:defs.bzl", "weft_test")

weft_test(
    name = "derivatives_test",
    srcs = ["derivatives_test.cc"],
    deps = [
        "//array",
        "//graph:autodiff",
        "//ops/manipulation:where",
        "//ops/math:bessel",
        "//ops/special",
    ],
)
