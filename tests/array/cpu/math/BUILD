load("//tools/build:defs.bzl", "weft_kernels", "weft_test")

weft_kernels(
    name = "kernels",
    testonly = True,
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    deps = ["//array/cpu/loops"],
)

weft_test(
    name = "math_test",
    size = "small",
    srcs = ["math_test.cc"],
    on_wasm = True,
    optimized = True,
    deps = [
        ":kernels",
        "//tests/support:data",
    ],
)
