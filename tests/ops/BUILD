load("//tools/build:defs.bzl", "weft_test")

weft_test(
    name = "api_test",
    size = "small",
    srcs = ["api_test.cc"],
    deps = [
        "//:weft",
        "//tests/support:matchers",
    ],
)

exports_files(
    ["api_test.cc"],
    visibility = ["//tests/consumer:__pkg__"],
)
