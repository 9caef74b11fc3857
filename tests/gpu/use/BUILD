load("//tests/gpu/support:defs.bzl", "weft_gpu_test")
load("//tools/build:defs.bzl", "weft_test")

weft_gpu_test(
    name = "programs_test",
    srcs = ["programs_test.cc"],
    deps = ["//:weft"],
)

weft_test(
    name = "runtime_test",
    size = "small",
    srcs = ["runtime_test.cc"],
    deps = [
        "//array/base",
        "//gpu/ir",
        "//gpu/kernels",
        "//gpu/runtime",
        "//gpu/spirv",
    ],
)
