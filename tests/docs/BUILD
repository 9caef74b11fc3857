load("//tools/build:defs.bzl", "weft_binary", "weft_py_binary", "weft_py_test", "weft_test")

weft_py_binary(
    name = "numpy_examples",
    srcs = ["numpy_examples.py"],
)

genrule(
    name = "numpy_test_source",
    srcs = ["//docs:numpy.md"],
    outs = ["numpy_test.cc"],
    cmd = "$(location :numpy_examples) $< >$@",
    tools = [":numpy_examples"],
)

weft_test(
    name = "numpy_test",
    srcs = ["numpy_test.cc"],
    deps = [
        "//:weft",
    ],
)

genrule(
    name = "readme_source",
    srcs = ["//:README.md"],
    outs = ["readme.cc"],
    cmd = "sed -n '/^```cpp$$/,/^```$$/{/^```/!p}' $< >$@",
)

weft_binary(
    name = "readme",
    srcs = ["readme.cc"],
    deps = ["//:weft"],
)

weft_py_test(
    name = "readme_test",
    size = "small",
    srcs = ["readme_test.py"],
    data = [
        ":readme",
        "//:README.md",
    ],
)
