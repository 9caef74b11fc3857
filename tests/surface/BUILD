load("//tools/build:defs.bzl", "weft_binary", "weft_py_test")

package(default_testonly = True)

exports_files(
    [
        "record.py",
        "released.txt",
    ],
    visibility = ["//tests/consumer:__pkg__"],
)

weft_binary(
    name = "registry_runner",
    deps = [
        "//ops/registry",
        "//tests/conformance:runner",
    ],
)

weft_py_test(
    name = "surface_test",
    size = "small",
    srcs = [
        "record.py",
        "surface_test.py",
        "//tests/conformance:harness_sources",
        "//tools/docs:sources",
    ],
    data = [
        "released.txt",
        ":registry_runner",
        "//tests/wasm:exports",
        "//tools/cli:weft",
        "//tools/docs:headers",
    ],
)
