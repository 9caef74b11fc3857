load("//tools/build:defs.bzl", "weft_binary", "weft_py_test")

weft_binary(
    name = "debuggee",
    testonly = True,
    srcs = ["debuggee.cc"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
        "-g",
    ],
    precompiled = False,
    deps = [
        "//array",
        "//io:summary",
        "//tools/gdb",
    ],
)

weft_py_test(
    name = "printer_test",
    size = "small",
    srcs = ["printer_test.py"],
    args = [
        "$(rootpath //third_party:gdb)",
        "$(rootpath :debuggee)",
    ],
    data = [
        ":debuggee",
        "//third_party:gdb",
        "//tools/gdb:printer.py",
    ],
)
