load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "special",
    hdrs = ["special.h"],
    deps = [
        ":bessel",
        ":gamma",
        ":gaussian",
        ":logarithmic",
    ],
)

weft_library(
    name = "bessel",
    srcs = ["bessel.cc"],
    hdrs = [
        "bessel.h",
        "generated/bessel.inc",
    ],
    implementation_deps = [
        ":elementwise",
        "//ops/common:bessel",
    ],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "gamma",
    srcs = ["gamma.cc"],
    hdrs = [
        "gamma.h",
        "generated/gamma.inc",
    ],
    implementation_deps = [
        ":elementwise",
        "//array:prim",
        "//ops/common:half_turns",
        "//ops/common:series",
    ],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "gaussian",
    srcs = ["gaussian.cc"],
    hdrs = [
        "gaussian.h",
        "generated/gaussian.inc",
    ],
    implementation_deps = [
        ":elementwise",
        "//array:prim",
        "//ops/common:series",
    ],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "logarithmic",
    srcs = ["logarithmic.cc"],
    hdrs = [
        "generated/logarithmic.inc",
        "logarithmic.h",
    ],
    implementation_deps = [
        ":elementwise",
        "//array:prim",
    ],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "elementwise",
    srcs = ["elementwise.cc"],
    hdrs = ["elementwise.h"],
    implementation_deps = [
        "//array:prim",
        "//ops/common:ufunc",
    ],
    visibility = ["//visibility:private"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "scopes",
    hdrs = ["generated/scopes.h"],
    visibility = ["//tests/tools/api:__pkg__"],
    deps = ["//array:prim"],
)
