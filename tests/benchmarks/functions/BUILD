load("//tools/build:defs.bzl", "weft_binary", "weft_py_binary")

package(default_testonly = True)

weft_py_binary(
    name = "functions",
    srcs = [
        "main.py",
        "measure.py",
        "workloads.py",
        "//tests/conformance:harness_sources",
    ],
    data = [":timer"],
)

weft_binary(
    name = "timer",
    srcs = ["timer.cc"],
    deps = [
        "//array",
        "//ops/registry",
        "//tests/conformance:wire",
        "//tests/support:views",
        "//wasm/bridge:generator_rows",
    ],
)
