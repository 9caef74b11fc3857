load("//tools/build:defs.bzl", "weft_test")

weft_test(
    name = "linalg_test",
    size = "small",
    srcs = ["linalg_test.cc"],
    deps = [
        "//array",
        "//ops/linalg",
        "//tests/support:matchers",
    ],
)
