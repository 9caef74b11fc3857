load("//tools/wasm:defs.bzl", "for_wasm")

for_wasm(
    name = "module",
    srcs = ["//wasm/bridge:weft.wasm"],
)

genrule(
    name = "package",
    srcs = glob(["src/**/*.ts"]) + [
        "README.md",
        "pack.sh",
        "package.json",
        "tsconfig.json",
        ":module",
        "//wasm/bridge:generated/comments.json",
        "@weft_node//:node",
        "@weft_npm_typescript//:package.json",
        "@weft_npm_vite//:package.json",
        "@weft_wasm_notices//:NOTICES",
        "@weft_emscripten_licence//:LICENSE",
    ],
    outs = ["weft.tgz"],
    cmd = " ".join([
        "$(location pack.sh) $@",
        "$(location :module)",
        "$(location @weft_node//:node)",
        "$(location @weft_npm_typescript//:package.json)",
        "$(location @weft_npm_vite//:package.json)",
        "$(location //wasm/bridge:generated/comments.json)",
        "$(location @weft_wasm_notices//:NOTICES)",
        "$(location @weft_emscripten_licence//:LICENSE)",
    ]),
    visibility = ["//:internal"],
)

exports_files(
    ["README.md"],
    visibility = ["//tests/wasm:__pkg__"],
)

exports_files(
    [
        "package.json",
        "tsconfig.json",
    ],
    visibility = ["//wasm/playground:__pkg__"],
)

alias(
    name = "playground",
    actual = "//wasm/playground:serve",
)
