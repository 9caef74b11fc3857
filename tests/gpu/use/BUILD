load("//tests/gpu/support:defs.bzl", "weft_gpu_test")
load("//tools/build:defs.bzl", "weft_library", "weft_test")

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
        ":idle_driver",
        "//array/base",
        "//gpu/ir",
        "//gpu/kernels",
        "//gpu/runtime",
        "//gpu/spirv",
    ],
)

weft_library(
    name = "idle_driver",
    testonly = True,
    hdrs = ["idle_driver.h"],
    deps = ["//gpu/runtime"],
)

weft_test(
    name = "commands_test",
    size = "small",
    srcs = ["commands_test.cc"],
    data = ["@weft_lavapipe//:spirv-val"],
    env = {"SPIRV_VAL": "$(rootpath @weft_lavapipe//:spirv-val)"},
    deps = [
        ":idle_driver",
        "//:weft",
        "//gpu",
        "//gpu/spirv",
    ],
)
