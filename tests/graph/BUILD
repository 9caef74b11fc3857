load("//tools/build:defs.bzl", "weft_test")

weft_test(
    name = "autodiff_test",
    srcs = ["autodiff_test.cc"],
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
    name = "jit_test",
    srcs = ["jit_test.cc"],
    deps = [
        "//graph:autodiff",
        "//graph:jit",
        "//ops/generation:random",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "transforms_test",
    srcs = ["transforms_test.cc"],
    deps = [
        "//graph:autodiff",
        "//graph:jit",
        "//graph:vmap",
        "//ops/math",
        "//tests/support:matchers",
    ],
)
