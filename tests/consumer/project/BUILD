# Another project's BUILD file. The tests copy this folder out of the checkout.
load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "math",
    srcs = [
        "array/array.h",
        "math.cc",
    ],
    deps = ["@weft//ops/math"],
)

cc_binary(
    name = "gradient",
    srcs = ["gradient.cc"],
    deps = [
        "@weft//graph",
        "@weft//io:npz",
        "@weft//ops/math",
    ],
)

cc_binary(
    name = "gpu",
    srcs = ["gpu.cc"],
    deps = [
        "@weft//gpu/vulkan",
        "@weft//ops/math",
    ],
)

filegroup(
    name = "files",
    srcs = glob(["**"]),
    visibility = ["//tests/consumer:__pkg__"],
)
