load("//tests/gpu:defs.bzl", "weft_test_everywhere")
load("//tools/build:defs.bzl", "weft_binary", "weft_library", "weft_py_test", "weft_test")

weft_binary(
    name = "print_driver",
    testonly = True,
    srcs = ["print_driver.cc"],
    deps = [
        "//array",
        "//array:prim",
        "//array/print",
    ],
)

weft_py_test(
    name = "print_test",
    size = "small",
    srcs = ["print_test.py"],
    data = [":print_driver"],
)

weft_test(
    name = "array_test",
    srcs = ["array_test.cc"],
    on_wasm = True,
    deps = [
        "//array",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "engine_test",
    srcs = ["engine_test.cc"],
    deps = [
        "//array",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test_everywhere(
    name = "examples_test",
    srcs = ["examples_test.cc"],
    deps = [
        "//:weft",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "same_bits_test",
    srcs = ["same_bits_test.cc"],
    deps = [
        "//array",
        "//array:prim",
        "//ops/generation:random",
        "//tests/support:matchers",
        "//third_party:highway",
    ],
)

weft_test(
    name = "layouts_test",
    srcs = ["layouts_test.cc"],
    deps = [
        "//array",
        "//array:prim",
    ],
)

weft_test(
    name = "far_test",
    srcs = ["far_test.cc"],
    deps = [
        "//array",
        "//array:prim",
        "//graph:autodiff",
        "//graph/nn",
        "//ops/math",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "donation_test",
    srcs = ["donation_test.cc"],
    deps = [
        "//:weft",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "large_work_test",
    srcs = ["large_work_test.cc"],
    deps = [
        "//:weft",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "exchange_test",
    size = "small",
    srcs = ["exchange_test.cc"],
    deps = [
        "//array",
        "//array:dlpack",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "loan_test",
    size = "small",
    srcs = ["loan_test.cc"],
    deps = [
        "//:weft",
        "//array:dlpack",
        "//array/ir",
        "//ops/registry",
        "//tests/support:views",
    ],
)

weft_binary(
    name = "dlpack_plugin",
    testonly = True,
    srcs = ["dlpack_plugin.cc"],
    linkshared = True,
    deps = [
        "//array",
        "//array:dlpack",
    ],
)

weft_py_test(
    name = "dlpack_test",
    size = "small",
    srcs = ["dlpack_test.py"],
    data = [":dlpack_plugin"],
)

weft_test(
    name = "opaque_test",
    size = "small",
    srcs = ["opaque_test.cc"],
    deps = [
        "//array",
        "//array:prim",
        "//graph",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "allocation_test",
    size = "small",
    srcs = ["allocation_test.cc"],
    deps = [
        ":wrapped_allocators",
        "//:weft",
    ],
)

# Replacing `operator new` would clash with the sanitizers, which do so too.
weft_library(
    name = "wrapped_allocators",
    testonly = True,
    linkopts = ["-Wl,--wrap=malloc,--wrap=_Znwm,--wrap=_Znam"],
)
