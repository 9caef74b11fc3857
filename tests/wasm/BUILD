load("//tools/build:defs.bzl", "weft_py_test")

package(default_testonly = True)

_PACKAGE = [
    "//wasm:package",
    "@weft_node//:node",
]

_MORE_DATA = {
    "docs_test": [
        "//docs:javascript.md",
        "//wasm:README.md",
    ],
    "install_test": [
        "typed_use.ts",
        "@weft_npm_typescript//:package.json",
        "@weft_npm_vite//:package.json",
    ],
}

[
    # buildifier: disable=native-sh-test
    sh_test(
        name = script.removesuffix(".js"),
        srcs = ["with_package.sh"],
        args = [script],
        data = _PACKAGE + _MORE_DATA.get(
            script.removesuffix(".js"),
            [],
        ) + [
            script,
            "support.js",
        ],
    )
    for script in glob(["*_test.js"])
]

weft_py_test(
    name = "conformance_test",
    srcs = [
        "conformance_test.py",
        "//tests/conformance:case_sources",
    ],
    args = ["--runner=tests/wasm/conformance_runner.sh"],
    data = _PACKAGE + [
        "conformance_runner.js",
        "conformance_runner.sh",
        "wire.js",
        "with_package.sh",
    ],
)

# buildifier: disable=native-sh-binary
sh_binary(
    name = "benchmark",
    srcs = ["with_package.sh"],
    args = [
        "benchmark.js",
        "../weft_npm_javascript_peers/package.json",
    ],
    data = _PACKAGE + [
        "benchmark.js",
        "@weft_npm_javascript_peers//:package.json",
    ],
    tags = ["manual"],
)

# Manual, because it takes GoogleTest's sources from Debian's package `googletest`.
test_suite(
    name = "core_tests",
    tags = ["manual"],
    tests = [
        "//tests/array:array_test_on_wasm",
        "//tests/array/cpu/gemm:gemm_test_on_wasm",
        "//tests/array/cpu/math:math_test_on_wasm",
        "//tests/graph:autodiff_test_on_wasm",
        "//tests/graph:transforms_test_on_wasm",
    ],
)
