load("//tools/build:defs.bzl", "weft_binary", "weft_py_test", "weft_test")

weft_test(
    name = "text_test",
    size = "small",
    srcs = ["text_test.cc"],
    deps = [
        "//array",
        "//io:text",
        "//io/table:columns",
        "//io/table:read",
        "//tests/support:long_form",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "strings_test",
    size = "small",
    srcs = ["strings_test.cc"],
    deps = [
        "//io:text",
        "//ops/generation:convert",
    ],
)

weft_binary(
    name = "driver",
    testonly = True,
    srcs = ["driver.cc"],
    deps = [
        "//io:npy",
        "//io:text",
    ],
)

weft_py_test(
    name = "numpy_test",
    size = "small",
    srcs = ["numpy_test.py"],
    data = [":driver"],
)
