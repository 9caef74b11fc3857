load("//tools/build:defs.bzl", "precompiled_header", "weft_library")

package(default_visibility = ["//:internal"])

weft_library(
    name = "standard_headers",
    hdrs = ["standard.h"],
)

precompiled_header(
    name = "standard",
    deps = [":standard_headers"],
)

precompiled_header(
    name = "array",
    deps = [
        ":standard_headers",
        "//array",
        "//array:prim",
    ],
)

precompiled_header(
    name = "test",
    deps = [
        ":standard_headers",
        "//array",
        "//array:prim",
        "//third_party:gtest",
    ],
)
