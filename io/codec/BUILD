load("//tools/build:defs.bzl", "by_platform", "weft_library")

# Each header hides one outside library, so that a platform can put another in its place.
package(default_visibility = ["//io:__subpackages__"])

weft_library(
    name = "crc32",
    srcs = by_platform(
        default = ["crc32.cc"],
        wasm = ["crc32_portable.cc"],
    ),
    hdrs = ["crc32.h"],
    implementation_deps = by_platform(default = ["//third_party:libdeflate"]),
)

weft_library(
    name = "deflate",
    srcs = by_platform(
        default = ["deflate.cc"],
        wasm = ["deflate_javascript.cc"],
    ),
    hdrs = ["deflate.h"],
    implementation_deps = by_platform(default = [
        "//array/base",
        "//third_party:libdeflate",
    ]),
)

# JavaScript hashes with Web Crypto, which cannot be waited for from C++.
weft_library(
    name = "sha256",
    srcs = by_platform(default = ["sha256.cc"]),
    hdrs = ["sha256.h"],
    implementation_deps = by_platform(default = [
        "//array/types",
        "//third_party:crypto",
    ]),
    visibility = [
        "//io:__pkg__",
        "//tests/io:__pkg__",
    ],
)
