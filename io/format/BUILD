load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//io:__pkg__"])

weft_library(
    name = "signature",
    hdrs = ["signature.h"],
    visibility = [
        "//io:__subpackages__",
        "//tools/cli:__pkg__",
    ],
    deps = ["//system:files"],
)

weft_library(
    name = "npy",
    srcs = [
        "descr.cc",
        "keys.cc",
        "literal.cc",
        "npy_data.cc",
        "npy_header.cc",
        "records_image.cc",
    ],
    hdrs = [
        "descr.h",
        "keys.h",
        "literal.h",
        "npy_data.h",
        "npy_header.h",
        "records_image.h",
    ],
    implementation_deps = [
        ":signature",
        "//array:prim",
    ],
    deps = [
        "//array",
        "//array/types",
        "//io/bytes",
        "//system:files",
    ],
)

weft_library(
    name = "zip",
    srcs = [
        "zip_directory.cc",
        "zip_member.cc",
        "zip_writer.cc",
    ],
    hdrs = [
        "zip.h",
        "zip_directory.h",
        "zip_member.h",
        "zip_writer.h",
    ],
    implementation_deps = [
        ":signature",
        "//io/codec:crc32",
        "//io/codec:deflate",
    ],
    deps = [
        "//io/bytes",
        "//system:files",
    ],
)

weft_library(
    name = "npz",
    srcs = ["npz_image.cc"],
    hdrs = ["npz_image.h"],
    implementation_deps = ["//array/types"],
    deps = [
        ":npy",
        ":zip",
        "//array",
    ],
)

weft_library(
    name = "safetensors",
    srcs = ["safetensors_header.cc"],
    hdrs = ["safetensors_header.h"],
    implementation_deps = [
        "//system:files",
        "//third_party:nlohmann_json",
    ],
    deps = [
        "//array",
        "//io/bytes",
    ],
)
