load("//tests/gpu:defs.bzl", "weft_test_everywhere")
load("//tools/build:defs.bzl", "weft_library", "weft_py_test", "weft_test")

weft_test(
    name = "autodiff_test",
    srcs = ["autodiff_test.cc"],
    on_wasm = True,
    deps = [
        "//graph:autodiff",
        "//ops/manipulation:where",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "rules_test",
    srcs = ["rules_test.cc"],
    deps = [
        "//array:prim",
        "//graph:autodiff",
        "//ops/generation:random",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "singular_test",
    srcs = ["singular_test.cc"],
    deps = [
        "//graph:autodiff",
        "//graph:jit",
        "//graph:vmap",
        "//graph/nn",
        "//ops/generation:diagonal",
        "//ops/generation:random",
        "//ops/linalg",
        "//ops/manipulation",
        "//ops/math",
        "//tests/support:long_form",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "jit_test",
    srcs = ["jit_test.cc"],
    deps = [
        "//array",
        "//graph:autodiff",
        "//graph:jit",
        "//ops/generation:random",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "explain_test",
    srcs = ["explain_test.cc"],
    deps = [
        "//graph:explain",
        "//graph:inspect",
        "//graph:profile",
        "//ops/generation:pad",
        "//ops/generation:random",
        "//ops/manipulation",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_library(
    name = "random_program",
    testonly = True,
    hdrs = ["random_program.h"],
    visibility = ["//tests/gpu/kernels:__pkg__"],
    deps = [
        "//ops/generation:pad",
        "//ops/generation:random",
        "//ops/manipulation",
        "//ops/math",
    ],
)

weft_test(
    name = "schedule_test",
    srcs = ["schedule_test.cc"],
    deps = [
        ":random_program",
        "//graph:autodiff",
        "//graph:jit",
        "//graph:vmap",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "call_test",
    srcs = ["call_test.cc"],
    deps = [
        "//graph:autodiff",
        "//graph:debug_print",
        "//graph:inspect",
        "//graph:jit",
        "//graph:vmap",
        "//ops/generation:random",
        "//ops/linalg",
        "//ops/manipulation",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test_everywhere(
    name = "profile_test",
    srcs = ["profile_test.cc"],
    deps = [
        "//graph:profile",
        "//graph/nn",
        "//ops/manipulation",
        "//ops/math",
        "//third_party:nlohmann_json",
    ],
)

weft_test_everywhere(
    name = "complex_test",
    srcs = ["complex_test.cc"],
    deps = [
        "//:weft",
        "//tests/support:matchers",
    ],
)

weft_test_everywhere(
    name = "plan_key_test",
    srcs = ["plan_key_test.cc"],
    deps = [
        "//array",
        "//graph:jit",
    ],
)

weft_test(
    name = "transforms_test",
    srcs = ["transforms_test.cc"],
    on_wasm = True,
    deps = [
        "//graph:autodiff",
        "//graph:jit",
        "//graph:vmap",
        "//ops/generation:fill",
        "//ops/generation:random",
        "//ops/manipulation",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test_everywhere(
    name = "walk_test",
    srcs = ["walk_test.cc"],
    gpu_tags = ["manual"],
    minimal = False,
    shard_count = 8,
    deps = [
        "//graph:autodiff",
        "//graph:jit",
        "//graph:vmap",
        "//ops/generation:random",
        "//ops/manipulation:join",
        "//ops/math",
        "//ops/registry",
        "//tests/graph/walk",
        "//tests/support:long_form",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "inspect_test",
    srcs = ["inspect_test.cc"],
    deps = [
        "//graph:autodiff",
        "//graph:inspect",
        "//graph:jit",
        "//graph:vmap",
        "//graph/nn",
        "//ops/manipulation",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "draw_test",
    srcs = ["draw_test.cc"],
    data = ["//third_party:dot"],
    env = {"GRAPHVIZ_UNDER_TEST": "$(rootpath //third_party:dot)"},
    deps = [
        "//graph:draw",
        "//graph:inspect",
    ],
)

weft_test(
    name = "calls_test",
    srcs = ["calls_test.cc"],
    deps = [
        "//graph:inspect",
        "//ops/registry",
        "//tests/graph/walk",
    ],
)

weft_test(
    name = "linalg_test",
    srcs = ["linalg_test.cc"],
    deps = [
        "//graph:autodiff",
        "//ops/generation:diagonal",
        "//ops/linalg",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "fork_test",
    size = "small",
    srcs = ["fork_test.cc"],
    deps = [
        "//array",
        "//graph:jit",
        "//ops/generation:random",
        "//ops/math:reduce",
    ],
)

weft_test(
    name = "stress_test",
    size = "small",
    srcs = ["stress_test.cc"],
    deps = [
        "//graph:autodiff",
        "//graph:jit",
        "//graph:vmap",
        "//io:npz",
        "//ops/manipulation:sort",
        "//ops/math",
    ],
)

# It needs GCC 12, as the tests of the archive do.
weft_py_test(
    name = "diagnostics_test",
    srcs = ["diagnostics_test.py"],
    data = [
        "//tools/docs:headers",
        "@weft_consumer//:cmake",
    ],
    environment = "libclang",
    tags = [
        "archive",
        "manual",
    ],
)

weft_test(
    name = "tree_test",
    srcs = ["tree_test.cc"],
    deps = [
        "//graph:autodiff",
        "//graph:jit",
        "//graph:tree",
        "//graph:vmap",
        "//ops/linalg:decompose",
        "//ops/manipulation:unique",
        "//ops/math:arithmetic",
        "//ops/math:histogram",
        "//tests/support:matchers",
    ],
)
