load("//tests/gpu:defs.bzl", "weft_test_everywhere")
load("//tools/build:defs.bzl", "weft_test")

weft_test(
    name = "api_test",
    size = "small",
    srcs = ["api_test.cc"],
    deps = [
        "//:weft",
        "//tests/support:matchers",
    ],
)

weft_test_everywhere(
    name = "headroom_test",
    srcs = ["headroom_test.cc"],
    deps = [
        "//graph:autodiff",
        "//graph:jit",
        "//graph/nn",
        "//ops/manipulation:where",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test_everywhere(
    name = "single_precision_test",
    srcs = ["single_precision_test.cc"],
    deps = [
        "//array:prim",
        "//graph:autodiff",
        "//graph:jit",
        "//graph:vmap",
        "//graph/nn",
        "//ops/generation:bin_edges",
        "//ops/generation:diagonal",
        "//ops/linalg:least_squares",
        "//ops/linalg:solve",
        "//ops/logic",
        "//ops/manipulation:join",
        "//ops/manipulation:sort",
        "//ops/manipulation:unique",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

exports_files(
    ["api_test.cc"],
    visibility = ["//tests/consumer:__pkg__"],
)

weft_test(
    name = "spellings_test",
    size = "small",
    srcs = ["spellings_test.cc"],
    deps = [
        "//graph:autodiff",
        "//graph:jit",
        "//graph:vmap",
        "//ops/generation",
        "//ops/manipulation",
        "//ops/math",
        "//tests/support:matchers",
    ],
)
