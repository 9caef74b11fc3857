load("//tools/build:defs.bzl", "weft_test")

weft_test(
    name = "row_test",
    size = "small",
    srcs = ["row_test.cc"],
    deps = [
        "//array",
        "//ops/registry:table",
    ],
)
