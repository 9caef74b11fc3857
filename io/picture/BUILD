load("//tools/build:defs.bzl", "by_platform", "weft_library")

package(default_visibility = ["//io:__pkg__"])

weft_library(
    name = "limits",
    hdrs = ["limits.h"],
    deps = ["//array/types"],
)

# The pixels of `rgb` and `chans`.
weft_library(
    name = "pixels",
    srcs = [
        "colors.cc",
        "tiling.cc",
    ],
    hdrs = [
        "colors.h",
        "tiling.h",
    ],
    implementation_deps = [
        ":limits",
        "//array:prim",
        "//ops/generation:pad",
        "//ops/logic:classify",
        "//ops/manipulation:where",
        "//ops/math:piecewise",
    ],
    deps = ["//array"],
)

# What `plt` shows, and its SVG.
weft_library(
    name = "plot",
    srcs = [
        "distribution.cc",
        "plot.cc",
    ],
    hdrs = [
        "distribution.h",
        "plot.h",
    ],
    implementation_deps = [
        "//array:prim",
        "//array/types",
        "//io:display",
        "//io:summary_line",
        "//ops/logic:classify",
        "//ops/math:histogram",
        "//ops/math:piecewise",
    ],
    visibility = [
        "//io:__pkg__",
        "//tests/io:__pkg__",
    ],
    deps = ["//array"],
)

# JavaScript takes the pixels, and a canvas makes the PNG.
weft_library(
    name = "png",
    srcs = by_platform(default = ["png.cc"]),
    hdrs = ["png.h"],
    implementation_deps = by_platform(default = [
        "//array/types",
        "//third_party:libpng",
    ]),
)

weft_library(
    name = "resvg",
    srcs = ["resvg.cc"],
    hdrs = ["resvg.h"],
    implementation_deps = [
        "//array/base",
        "//system:program",
    ],
)
