load("//tests/gpu/support:defs.bzl", "weft_gpu_test")

weft_gpu_test(
    name = "driver_test",
    srcs = ["driver_test.cc"],
    deps = [
        "//array",
        "//array/core:types",
        "//gpu",
        "//gpu/ir",
        "//gpu/runtime",
    ],
)
