load("//tools/build:defs.bzl", "weft_py_test")

weft_py_test(
    name = "cli_test",
    size = "small",
    srcs = ["cli_test.py"],
    data = ["//tools/cli:weft"],
)

weft_py_test(
    name = "files_test",
    size = "small",
    srcs = ["files_test.py"],
    data = ["//tools/cli:weft"],
)

weft_py_test(
    name = "safetensors_test",
    size = "small",
    srcs = ["safetensors_test.py"],
    data = ["//tools/cli:weft"],
)
