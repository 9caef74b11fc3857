load("//tools/build:defs.bzl", "weft_py_test")

weft_py_test(
    name = "install_test",
    size = "small",
    srcs = ["install_test.py"],
    data = [
        "fake_installer.sh",
        "//tools/build:install.sh",
    ],
)

weft_py_test(
    name = "tally_test",
    size = "small",
    srcs = ["tally_test.py"],
    data = [
        "//tools/build:run_unittest.py",
        "//tools/build:tally.py",
    ],
)
