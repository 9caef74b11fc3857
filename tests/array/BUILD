load("//tools/build:defs.bzl", "weft_binary", "weft_py_test")

weft_binary(
    name = "print_driver",
    testonly = True,
    srcs = ["print_driver.cc"],
    deps = [
        "//array",
        "//array:prim",
    ],
)

weft_py_test(
    name = "print_test",
    size = "small",
    srcs = ["print_test.py"],
    data = [":print_driver"],
)
