load("//tools/build:defs.bzl", "weft_py_test")

weft_py_test(
    name = "reference_test",
    size = "small",
    srcs = [
        "reference_test.py",
        "//tools/docs:sources",
    ],
    data = [
        "//docs/reference",
        "//tools/docs:headers",
    ],
)
