load("//tools/build:defs.bzl", "weft_test")

weft_test(
    name = "random_test",
    srcs = ["random_test.cc"],
    deps = [
        "//array",
        "//array:prim",
        "//ops/generation:random",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "generation_test",
    srcs = ["generation_test.cc"],
    deps = [
        "//ops/generation",
        "//tests/support:matchers",
    ],
)
