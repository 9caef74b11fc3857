load("//tools/build:defs.bzl", "weft_library")

package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

weft_library(
    name = "data",
    srcs = ["data.cc"],
    hdrs = ["data.h"],
)

weft_library(
    name = "long_form",
    hdrs = ["long_form.h"],
)

weft_library(
    name = "matchers",
    testonly = True,
    srcs = ["matchers.cc"],
    hdrs = ["matchers.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//array",
        "//third_party:gtest",
    ],
)

weft_library(
    name = "views",
    testonly = False,
    hdrs = ["views.h"],
)

exports_files(
    [
        "matchers.cc",
        "matchers.h",
    ],
    visibility = ["//tests/consumer:__pkg__"],
)
