load("//tests/gpu/support:defs.bzl", "lavapipe_test", "weft_gpu_test")
load("//tools/build:defs.bzl", "weft_library", "weft_py_test")

weft_library(
    name = "on_gpu",
    testonly = True,
    srcs = ["on_gpu.cc"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//array",
        "//third_party:gtest",
    ],
    alwayslink = True,
)

weft_gpu_test(
    name = "backend_test",
    srcs = ["backend_test.cc"],
    card = True,
    deps = [
        "//:weft",
        "//gpu",
    ],
)

weft_py_test(
    name = "programs_on_any_device",
    srcs = [
        "programs_test.py",
        "//tests/examples:example.py",
    ],
    data = [
        "//examples:digits",
        "//tools/cli:weft",
    ],
    tags = ["manual"],
)

lavapipe_test(
    name = "programs_test",
    program = ":programs_on_any_device",
)
