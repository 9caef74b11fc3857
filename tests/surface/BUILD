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

filegroup(
    name = "promises",
    srcs = ["promises.py"],
    visibility = ["//tests/tools/docs:__pkg__"],
)

# Nothing that users may rely on goes or changes. tests/consumer checks the targets.
test_suite(name = "surface_test")

weft_py_test(
    name = "cpp_test",
    size = "small",
    srcs = [
        "cpp_test.py",
        "record.py",
        ":promises",
        "//tools/docs:sources",
    ],
    data = [
        "released.txt",
        "//tools/docs:headers",
    ],
    environment = "libclang",
)

weft_py_test(
    name = "names_test",
    size = "small",
    srcs = [
        "names_test.py",
        "record.py",
        "//tests/conformance:harness_sources",
    ],
    data = [
        "released.txt",
        ":registry_runner",
        "//tests/wasm:exports",
        "//tools/cli:weft",
    ],
)
