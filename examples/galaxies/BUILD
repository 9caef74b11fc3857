load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "main",
    srcs = ["main.cc"],
    visibility = ["//examples:__pkg__"],
    deps = [
        ":gpu",
        ":renderer",
        "//:weft",
        "//examples:program",
        "//gpu/vulkan",
        "//third_party:cli11",
        "//third_party:fmt",
    ],
)

weft_library(
    name = "gpu",
    srcs = ["gpu.cc"],
    hdrs = ["gpu.h"],
    visibility = ["//tests/gpu:__subpackages__"],
    deps = [
        "//gpu/vulkan",
        "//third_party:vulkan_headers",
    ],
)

weft_library(
    name = "renderer",
    srcs = ["renderer.cc"],
    hdrs = ["renderer.h"],
    implementation_deps = [
        ":shaders",
        "//array",
    ],
    deps = [":gpu"],
)

weft_library(
    name = "shaders",
    hdrs = [
        "star_frag.h",
        "star_vert.h",
    ],
)

# SPIR-V, as an array that is named like the header.
[
    genrule(
        name = "star_" + stage,
        srcs = ["star." + stage],
        outs = ["star_{}.h".format(stage)],
        cmd = "$(execpath //third_party:glslang) -V --quiet --vn star_{} -o $@ $<".format(stage),
        tools = ["//third_party:glslang"],
    )
    for stage in [
        "frag",
        "vert",
    ]
]
