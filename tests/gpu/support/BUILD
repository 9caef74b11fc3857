load("//tools/build:defs.bzl", "weft_binary", "weft_py_test")
load(":defs.bzl", "lavapipe_test")

exports_files(["on_lavapipe.sh"])

# What on_lavapipe.sh needs. The pins stand for the driver and the layer, so that a new version
# repeats the tests.
filegroup(
    name = "environment",
    srcs = [
        "leaks.txt",
        "races.txt",
        "witness.json",
        ":libwitness.so",
        "//third_party/packages:lavapipe.txt",
        "@weft_lavapipe//:libvulkan.so",
    ],
    visibility = ["//tests:__subpackages__"],
)

weft_binary(
    name = "libwitness.so",
    srcs = ["witness.cc"],
    linkshared = True,
    deps = ["//third_party:vulkan_headers"],
)

weft_binary(
    name = "misuse",
    testonly = True,
    srcs = ["misuse.cc"],
    deps = [
        "//examples/galaxies:gpu",
        "//gpu/ir",
        "//gpu/spirv",
    ],
)

lavapipe_test(
    name = "without_mistakes_test",
    minimal = False,
    program = ":misuse",
    tags = ["manual"],
)

weft_py_test(
    name = "on_lavapipe_test",
    srcs = ["on_lavapipe_test.py"],
    data = [":without_mistakes_test"],
    tags = [
        "manual",
        "vulkan",
    ],
)
