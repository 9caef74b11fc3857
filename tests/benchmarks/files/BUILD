load("//tools/build:defs.bzl", "weft_binary", "weft_py_binary")

weft_py_binary(
    name = "files",
    srcs = [
        "main.py",
        "rows.py",
        "//tests/benchmarks:compare_sources",
    ],
    data = [":timer"],
)

weft_binary(
    name = "timer",
    srcs = ["timer.cc"],
    deps = [
        "//array",
        "//io:npy",
        "//io:npz",
        "//io:summary",
        "//io:text",
        "//third_party:benchmark",
    ],
)
