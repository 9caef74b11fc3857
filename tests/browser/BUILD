package(default_testonly = True)

_DATA = {
    "package_test": [
        "//wasm:package",
        "//wasm/playground:src/host/serve.ts",
        "@weft_npm_vite//:package.json",
    ],
    "playground_test": [
        "//wasm:package",
        "//wasm/playground:serve",
    ],
    "webgpu_test": ["//wasm/playground:serve"],
}

[
    # buildifier: disable=native-sh-test
    sh_test(
        name = name,
        srcs = ["with_chromium.sh"],
        args = [name + ".js"],
        data = data + [
            name + ".js",
            "browser.js",
            "playground.js",
            "//tools/build:debian.sh",
            "@weft_node//:node",
            "@weft_npm_playwright//:package.json",
        ],
        # Chromium is the system's. So no result is cached, and no sandbox stops its installation.
        tags = [
            "browser",
            "external",
            "manual",
            "no-sandbox",
        ],
    )
    for name, data in _DATA.items()
]

# The pass of `.ci/run`. WebGPU is slow on the browser's software device, and waits for `--full`.
test_suite(
    name = "on_the_cpu",
    tags = ["manual"],
    tests = [
        ":package_test",
        ":playground_test",
    ],
)
