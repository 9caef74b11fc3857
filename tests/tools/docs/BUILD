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
    environment = "libclang",
)

weft_py_test(
    name = "reader_test",
    size = "small",
    srcs = [
        "reader_test.py",
        "//tests/surface:promises",
        "//tools/docs:sources",
    ],
    environment = "libclang",
)
