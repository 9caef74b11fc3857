load("//tools/build:defs.bzl", "weft_py_test")
load("//tools/docs:headers.bzl", "headers")

headers(
    name = "scopes",
    deps = [
        "//graph/nn:scopes",
        "//ops/fft:scopes",
        "//ops/generation:scopes",
        "//ops/linalg:scopes",
        "//ops/logic:scopes",
        "//ops/manipulation:scopes",
        "//ops/math:scopes",
        "//ops/special:scopes",
    ],
)

weft_py_test(
    name = "generate_test",
    size = "small",
    srcs = [
        "generate_test.py",
        "//tools/api:sources",
    ],
    data = [
        ":scopes",
        "//ops/registry:generated_files",
        "//tools/docs:headers",
        "//wasm/bridge:generated_files",
    ],
    environment = "libclang",
)
