load("//tools/build:clang_tidy.bzl", "clang_tidy_header")
load("//tools/build:defs.bzl", "precompiled_header", "weft_library")

package(default_visibility = ["//:internal"])

weft_library(
    name = "standard_headers",
    hdrs = ["standard.h"],
)

[
    precompiled_header(
        name = name,
        src = "standard.cc",
        deps = [":standard_headers"],
    )
    for name in [
        "optimized",
        "standard",
    ]
]

precompiled_header(
    name = "array",
    src = "array.cc",
    deps = [
        ":standard_headers",
        "//array",
        "//array:prim",
    ],
)

precompiled_header(
    name = "test",
    src = "test.cc",
    deps = [
        ":standard_headers",
        "//array",
        "//array:prim",
        "//third_party:gtest",
    ],
)

# It has none of weft's headers, so that a source which forgets to include one fails the lint.
clang_tidy_header(
    name = "for_clang_tidy",
    src = "standard.h",
    tags = ["manual"],
)
