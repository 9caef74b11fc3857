load("//tests/gpu/support:defs.bzl", "lavapipe_test")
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
    "random_loops_test": ["random_loops.js"],
    "random_loops_webgpu_test": ["random_loops.js"],
}

_SUPPORT = [
    "loop_examples.js",
    "support.js",
    "worked_examples.js",
]

_DAWN = [
    "dawn.js",
    "@weft_npm_webgpu//:package.json",
]

_ON_WEBGPU = [
    "docs_test",
    "random_loops_webgpu_test",
    "webgpu_test",
]

_TESTS = [script.removesuffix(".js") for script in glob(["*_test.js"])]

[
    # buildifier: disable=native-sh-test
    sh_test(
        name = name,
        srcs = ["with_package.sh"],
        args = [name + ".js"],
        data = _PACKAGE + _SUPPORT + _MORE_DATA.get(name, []) + [name + ".js"],
        tags = ["wasm"] + (["manual"] if name == "memory_test" else []),
    )
    for name in _TESTS
    if name not in _ON_WEBGPU
]

# With its script's name as the argument, one of these runs on the machine's own GPU.
[
    # buildifier: disable=native-sh-binary
    sh_binary(
        name = name + "_program",
        srcs = ["with_package.sh"],
        data = _PACKAGE + _SUPPORT + _DAWN + _MORE_DATA.get(name, []) + [name + ".js"],
    )
    for name in _ON_WEBGPU
]

[
    lavapipe_test(
        name = name,
        # Its long form compiles thousands of shaders.
        timeout = "eternal" if name == "random_loops_webgpu_test" else None,
        area = "webgpu",
        args = [name + ".js"],
        minimal = False,
        program = name + "_program",
        tags = [] if name == "docs_test" else ["manual"],
    )
    for name in _ON_WEBGPU
]

_CASES = [
    "conformance_test.py",
    "//tests/conformance:case_sources",
]

_RUNNER = _PACKAGE + [
    "conformance_runner.js",
    "conformance_runner.sh",
    "wire.js",
    "with_package.sh",
]

weft_py_test(
    name = "conformance_test",
    srcs = _CASES,
    args = [
        "--runner=tests/wasm/conformance_runner.sh",
        "--one-in=4",
    ],
    data = _RUNNER,
    tags = ["wasm"],
)

weft_py_test(
    name = "conformance_on_any_device",
    srcs = _CASES,
    data = _RUNNER + _DAWN,
    tags = ["manual"],
)

lavapipe_test(
    name = "conformance_test_on_webgpu",
    area = "webgpu",
    args = [
        "--device=WebGPU",
        "--runner=tests/wasm/conformance_runner.sh",
        "--one-in=16",
    ],
    minimal = False,
    program = ":conformance_on_any_device",
    shard_count = 16,
    tags = ["manual"],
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

filegroup(
    name = "exports",
    srcs = _PACKAGE + [
        "exports.js",
        "with_package.sh",
    ],
    visibility = ["//tests/surface:__pkg__"],
)
