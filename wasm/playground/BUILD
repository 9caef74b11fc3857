genrule(
    name = "site",
    srcs = glob([
        "examples/*.js",
        "src/**",
        "static/**",
    ]) + [
        "build.sh",
        "tsconfig.json",
        "//third_party:digits",
        "//wasm:package",
        "//wasm:package.json",
        "//wasm:tsconfig.json",
        "@weft_node//:node",
        "@weft_npm_playground//:package.json",
        "@weft_npm_typescript//:package.json",
    ],
    outs = ["site.tgz"],
    cmd = " ".join([
        "$(location build.sh) $@",
        "$(location //wasm:package)",
        "$(location //third_party:digits)",
        "$(location @weft_node//:node)",
        "$(location @weft_npm_typescript//:package.json)",
        "$(location @weft_npm_playground//:package.json)",
    ]),
)

# buildifier: disable=native-sh-binary
sh_binary(
    name = "serve",
    srcs = ["serve.sh"],
    data = [
        "src/host/serve.ts",
        ":site",
        "@weft_node//:node",
    ],
    visibility = [
        "//tests/browser:__pkg__",
        "//wasm:__pkg__",
    ],
)

exports_files(
    ["src/host/serve.ts"],
    visibility = ["//tests/browser:__pkg__"],
)
