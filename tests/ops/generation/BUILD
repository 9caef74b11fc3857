load("//tests/gpu:defs.bzl", "weft_test_everywhere")
load("//tests/gpu/support:defs.bzl", "lavapipe_test")
load("//tools/build:defs.bzl", "weft_binary", "weft_py_test", "weft_test")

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

weft_test_everywhere(
    name = "distributions_test",
    srcs = ["distributions_test.cc"],
    minimal = False,
    deps = [
        "//array",
        "//graph",
        "//ops/generation:multivariate_normal",
        "//ops/generation:random",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_binary(
    name = "fit_runner",
    testonly = True,
    deps = [
        "//gpu/vulkan",
        "//tests/conformance:runner",
        "//wasm/bridge:generator_rows",
    ],
)

weft_py_test(
    name = "fit_test",
    srcs = [
        "fit_test.py",
        "//tests/conformance:harness_sources",
    ],
    data = [":fit_runner"],
)

lavapipe_test(
    name = "fit_test_on_gpu",
    args = ["--device=GPU"],
    program = ":fit_test",
)
