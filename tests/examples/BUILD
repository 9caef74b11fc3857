load("//tools/build:defs.bzl", "weft_py_test")

weft_py_test(
    name = "digits_test",
    srcs = ["digits_test.py"],
    data = ["//examples:digits"],
)
