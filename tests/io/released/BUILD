load("//tools/build:defs.bzl", "weft_test")

weft_test(
    name = "released_test",
    size = "small",
    srcs = ["released_test.cc"],
    data = glob(["1/*"]),
    deps = [
        "//:weft",
        "//tests/support:matchers",
    ],
)
