load("//tools/build:defs.bzl", "weft_test")

weft_test(
    name = "manipulation_test",
    size = "small",
    srcs = ["manipulation_test.cc"],
    deps = [
        "//array",
        "//ops/manipulation",
        "//tests/support:matchers",
    ],
)
