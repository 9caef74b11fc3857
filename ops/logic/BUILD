load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "logic",
    hdrs = ["logic.h"],
    deps = [
        ":classify",
        ":compare",
        ":connective",
        ":equality",
        ":membership",
        ":truth",
    ],
)

weft_library(
    name = "classify",
    srcs = ["classify.cc"],
    hdrs = [
        "classify.h",
        "generated/classify.inc",
    ],
    implementation_deps = [
        ":predicate",
        ":scopes",
        "//ops/common:convert",
        "//ops/common:ufunc",
    ],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "compare",
    srcs = ["compare.cc"],
    hdrs = [
        "compare.h",
        "generated/compare.inc",
    ],
    implementation_deps = ["//ops/common:ufunc"],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "connective",
    srcs = ["connective.cc"],
    hdrs = [
        "connective.h",
        "generated/connective.inc",
    ],
    implementation_deps = [
        ":predicate",
        "//ops/common:convert",
        "//ops/common:ufunc",
    ],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "equality",
    srcs = ["equality.cc"],
    hdrs = ["equality.h"],
    implementation_deps = [
        ":scopes",
        ":truth",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "membership",
    srcs = ["membership.cc"],
    hdrs = ["membership.h"],
    implementation_deps = [
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "truth",
    srcs = ["truth.cc"],
    hdrs = [
        "generated/truth.inc",
        "truth.h",
    ],
    implementation_deps = [
        ":scopes",
        "//array:prim",
        "//ops/common:fold",
    ],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "predicate",
    hdrs = ["predicate.h"],
    visibility = ["//visibility:private"],
    deps = ["//array:prim"],
)

weft_library(
    name = "scopes",
    hdrs = ["generated/scopes.h"],
    visibility = ["//tests/tools/api:__pkg__"],
    deps = ["//array:prim"],
)
