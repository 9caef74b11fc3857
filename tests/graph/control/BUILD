load("//tests/gpu:defs.bzl", "weft_test_everywhere")
load("//tools/build:defs.bzl", "weft_library", "weft_py_binary", "weft_test")
load("//tools/wasm:defs.bzl", "wasm_test")

package(default_testonly = True)

weft_library(
    name = "operations",
    srcs = ["operations.cc"],
    hdrs = ["operations.h"],
    implementation_deps = [
        "//graph:autodiff",
        "//graph:control",
        "//ops/generation:random",
        "//ops/manipulation",
        "//ops/math",
    ],
    deps = ["//array"],
)

weft_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    implementation_deps = ["//third_party:fmt"],
    deps = [":operations"],
)

weft_library(
    name = "interpreter",
    srcs = ["interpreter.cc"],
    hdrs = ["interpreter.h"],
    implementation_deps = [
        "//graph:autodiff",
        "//graph:control",
        "//graph:jit",
    ],
    deps = [
        ":program",
        "//array",
    ],
)

weft_library(
    name = "transforms",
    srcs = ["transforms.cc"],
    hdrs = ["transforms.h"],
    implementation_deps = [
        "//graph:autodiff",
        "//graph:control",
        "//graph:jit",
        "//graph:vmap",
        "//ops/manipulation:join",
        "//ops/math",
    ],
    deps = [":interpreter"],
)

weft_test_everywhere(
    name = "random_programs_test",
    srcs = ["random_programs_test.cc"],
    gpu_tags = ["manual"],
    deps = [
        ":interpreter",
        ":program",
        ":transforms",
        "//ops/generation:random",
        "//tests/support:long_form",
        "//third_party:fmt",
    ],
)

wasm_test(
    name = "random_programs_test_on_wasm",
    tags = [
        "manual",
        "wasm",
    ],
    test = ":random_programs_test",
)

weft_test_everywhere(
    name = "loops_test",
    srcs = ["loops_test.cc"],
    deps = [
        "//graph",
        "//graph/nn",
        "//ops/generation",
        "//ops/manipulation",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test_everywhere(
    name = "effects_test",
    srcs = ["effects_test.cc"],
    deps = [
        "//graph",
        "//ops/generation:random",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "memory_test",
    srcs = ["memory_test.cc"],
    deps = [
        "//graph",
        "//ops/generation",
        "//ops/manipulation",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test_everywhere(
    name = "jax_test",
    srcs = ["jax_test.cc"],
    gpu_tags = ["manual"],
    minimal = False,
    deps = [
        "//graph:autodiff",
        "//graph:control",
        "//graph:jit",
        "//graph:vmap",
        "//ops/generation:diagonal",
        "//ops/linalg:solve",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_py_binary(
    name = "record_jax",
    srcs = ["record_jax.py"],
    environment = "peers",
    tags = ["manual"],
)
