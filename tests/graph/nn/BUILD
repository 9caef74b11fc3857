load("//tests/gpu:defs.bzl", "weft_test_everywhere")
load("//tools/build:defs.bzl", "weft_py_binary", "weft_test")

weft_test_everywhere(
    name = "pytorch_test",
    srcs = ["pytorch_test.cc"],
    data = ["pytorch.npz"],
    gpu_tags = ["manual"],
    minimal = False,
    deps = [
        "//array",
        "//graph:autodiff",
        "//graph:jit",
        "//graph/nn",
        "//io:npz",
        "//ops/manipulation:join",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "nn_test",
    srcs = ["nn_test.cc"],
    deps = [
        "//array",
        "//graph:autodiff",
        "//graph:inspect",
        "//graph:jit",
        "//graph:vmap",
        "//graph/nn",
        "//ops/generation:random",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "state_test",
    srcs = ["state_test.cc"],
    deps = [
        "//:weft",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "attention_test",
    srcs = ["attention_test.cc"],
    deps = [
        "//:weft",
        "//tests/support:matchers",
    ],
)

exports_files(
    ["pytorch.npz"],
    visibility = ["//tests/examples:__pkg__"],
)

# tools/bazel run //tests/graph/nn:record_pytorch -- "$PWD/tests/graph/nn/pytorch.npz"
weft_py_binary(
    name = "record_pytorch",
    srcs = ["record_pytorch.py"],
    environment = "peers",
    tags = ["manual"],
)
