load("//tools/build:defs.bzl", "weft_library")

# One-line summaries and the other text forms, with their options.
weft_library(
    name = "summary",
    srcs = ["summary.cc"],
    hdrs = ["summary.h"],
    implementation_deps = [
        ":summary_line",
        "//array:prim",
        "//array/print",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":display",
        "//array",
    ],
)

# For fmt, std::format and GoogleTest. It includes fmt, so it is not a part of `:io`.
weft_library(
    name = "formatters",
    hdrs = ["formatters.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":summary",
        "//array",
        "//third_party:fmt",
    ],
)

weft_library(
    name = "summary_line",
    srcs = [
        "statistics.cc",
        "summary_line.cc",
    ],
    hdrs = [
        "statistics.h",
        "summary_line.h",
    ],
    implementation_deps = [
        "//array:prim",
        "//array/print",
        "//third_party:fmt",
    ],
    visibility = [
        "//io:__subpackages__",
        "//wasm/bridge:__pkg__",
    ],
    deps = [
        ":display",
        "//array",
        "//array/types",
    ],
)

weft_library(
    name = "display",
    srcs = ["display.cc"],
    hdrs = ["display.h"],
    implementation_deps = [
        "//array/base",
        "//array/types",
    ],
    visibility = ["//io:__subpackages__"],
    deps = ["//array"],
)

weft_library(
    name = "pictures",
    srcs = ["pictures.cc"],
    hdrs = ["pictures.h"],
    implementation_deps = [
        "//array:prim",
        "//io/bytes",
        "//io/picture:limits",
        "//io/picture:pixels",
        "//io/picture:plot",
        "//io/picture:png",
        "//io/picture:resvg",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":display",
        ":endpoints",
        "//array",
    ],
)

weft_library(
    name = "io",
    hdrs = ["io.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":digest",
        ":image",
        ":npy",
        ":npz",
        ":pictures",
        ":safetensors",
        ":summary",
        ":text",
    ],
)

weft_library(
    name = "npy",
    srcs = ["npy.cc"],
    hdrs = ["npy.h"],
    implementation_deps = [
        "//array:prim",
        "//array/base",
        "//array/types",
        "//io/bytes",
        "//io/format:npy",
        "//system:files",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":endpoints",
        "//array",
    ],
)

weft_library(
    name = "npz",
    srcs = ["npz.cc"],
    hdrs = ["npz.h"],
    implementation_deps = [
        "//array/base",
        "//io/bytes",
        "//io/format:npy",
        "//io/format:npz",
        "//io/format:signature",
        "//io/format:zip",
        "//system:files",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":archive",
        ":endpoints",
        ":members",
        "//array",
    ],
)

weft_library(
    name = "safetensors",
    srcs = ["safetensors.cc"],
    hdrs = ["safetensors.h"],
    implementation_deps = [
        "//array/base",
        "//io/bytes",
        "//io/format:npy",
        "//io/format:safetensors",
        "//io/format:signature",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":archive",
        ":endpoints",
        "//array",
    ],
)

weft_library(
    name = "archive",
    srcs = ["archive.cc"],
    hdrs = [
        "archive.h",
        "directory.h",
    ],
    implementation_deps = [
        "//array/base",
        "//system:files",
    ],
    deps = ["//array"],
)

weft_library(
    name = "image",
    srcs = ["image.cc"],
    hdrs = ["image.h"],
    implementation_deps = [
        "//array:prim",
        "//array/base",
        "//io/bytes",
        "//io/picture:limits",
        "//system:files",
        "//third_party:libpng",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":endpoints",
        "//array",
    ],
)

weft_library(
    name = "digest",
    srcs = ["digest.cc"],
    hdrs = ["digest.h"],
    implementation_deps = [
        "//array/base",
        "//io/codec:sha256",
        "//io/format:npz",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":members",
        "//array",
    ],
)

weft_library(
    name = "endpoints",
    hdrs = ["endpoints.h"],
    visibility = ["//io:__subpackages__"],
)

weft_library(
    name = "members",
    srcs = ["members.cc"],
    hdrs = ["members.h"],
    deps = ["//array"],
)

weft_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    implementation_deps = [
        "//array/base",
        "//array/types",
        "//io/table:read",
        "//io/table:write",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":endpoints",
        ":text_options",
        "//array",
    ],
)

weft_library(
    name = "text_options",
    hdrs = ["text_options.h"],
    visibility = [
        "//io:__subpackages__",
        "//tools/cli:__pkg__",
    ],
    deps = ["//array"],
)
