load("//tools/build:defs.bzl", "weft_library")

# Each header hides one outside library, so that a platform can put another in its place.
package(default_visibility = [
    "//io:__subpackages__",
    "//tests/io:__pkg__",
])

weft_library(
    name = "crc32",
    srcs = ["crc32.cc"],
    hdrs = ["crc32.h"],
    implementation_deps = ["//third_party:libdeflate"],
)

weft_library(
    name = "deflate",
    srcs = ["deflate.cc"],
    hdrs = ["deflate.h"],
    implementation_deps = [
        "//array/core:types",
        "//third_party:libdeflate",
    ],
)

weft_library(
    name = "sha256",
    srcs = ["sha256.cc"],
    hdrs = ["sha256.h"],
    implementation_deps = [
        "//array/core:types",
        "//third_party:crypto",
    ],
)
