load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "manipulation",
    hdrs = ["manipulation.h"],
    deps = [
        ":apply",
        ":bits",
        ":broadcast",
        ":edit",
        ":join",
        ":partition",
        ":put",
        ":rearrange",
        ":repeat",
        ":reshape",
        ":sets",
        ":sort",
        ":split",
        ":take",
        ":text",
        ":transpose",
        ":unique",
        ":where",
    ],
)

weft_library(
    name = "apply",
    srcs = ["apply.cc"],
    hdrs = ["apply.h"],
    implementation_deps = [
        ":join",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "broadcast",
    srcs = ["broadcast.cc"],
    hdrs = ["broadcast.h"],
    implementation_deps = [
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "join",
    srcs = ["join.cc"],
    hdrs = [
        "generated/join.inc",
        "join.h",
    ],
    implementation_deps = [
        ":reshape",
        ":scopes",
        "//array:prim",
    ],
    deps = [
        "//array",
        "//ops/common:options",
    ],
)

weft_library(
    name = "rearrange",
    srcs = ["rearrange.cc"],
    hdrs = ["rearrange.h"],
    implementation_deps = [
        ":arguments",
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "repeat",
    srcs = ["repeat.cc"],
    hdrs = ["repeat.h"],
    implementation_deps = [
        ":arguments",
        ":scopes",
        "//array:prim",
        "//ops/common:convert",
    ],
    deps = ["//array"],
)

weft_library(
    name = "reshape",
    srcs = ["reshape.cc"],
    hdrs = ["reshape.h"],
    implementation_deps = [
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "sort",
    srcs = ["sort.cc"],
    hdrs = [
        "generated/sort.inc",
        "sort.h",
    ],
    implementation_deps = [
        ":arguments",
        ":scopes",
        ":take",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "split",
    srcs = ["split.cc"],
    hdrs = ["split.h"],
    implementation_deps = [
        ":arguments",
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "take",
    srcs = ["take.cc"],
    hdrs = ["take.h"],
    implementation_deps = [
        ":arguments",
        ":scopes",
        "//array:prim",
        "//ops/common:confine",
        "//ops/common:convert",
    ],
    deps = ["//array"],
)

weft_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    implementation_deps = [
        "//array:prim",
        "//array/print",
    ],
    deps = ["//array"],
)

weft_library(
    name = "transpose",
    srcs = ["transpose.cc"],
    hdrs = ["transpose.h"],
    implementation_deps = [
        ":arguments",
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "unique",
    srcs = ["unique.cc"],
    hdrs = [
        "generated/unique.inc",
        "unique.h",
    ],
    implementation_deps = [
        ":join",
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "where",
    srcs = ["where.cc"],
    hdrs = ["where.h"],
    implementation_deps = [
        ":arguments",
        ":join",
        ":scopes",
        "//array:prim",
        "//ops/common:convert",
    ],
    deps = ["//array"],
)

weft_library(
    name = "partition",
    srcs = ["partition.cc"],
    hdrs = [
        "generated/partition.inc",
        "partition.h",
    ],
    implementation_deps = [
        ":arguments",
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "sets",
    srcs = ["sets.cc"],
    hdrs = [
        "generated/sets.inc",
        "sets.h",
    ],
    implementation_deps = [
        ":scopes",
        ":unique",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "edit",
    srcs = ["edit.cc"],
    hdrs = ["edit.h"],
    implementation_deps = [
        ":arguments",
        ":scopes",
        ":where",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "put",
    srcs = ["put.cc"],
    hdrs = ["put.h"],
    implementation_deps = [
        ":arguments",
        ":repeat",
        ":scopes",
        "//array:prim",
        "//ops/common:confine",
        "//ops/common:main_diagonal",
        "//ops/common:require",
    ],
    deps = ["//array"],
)

weft_library(
    name = "bits",
    srcs = ["bits.cc"],
    hdrs = ["bits.h"],
    implementation_deps = [
        ":arguments",
        ":scopes",
        "//array:prim",
    ],
    deps = ["//array"],
)

weft_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    implementation_deps = [
        "//array:prim",
        "//ops/common:convert",
    ],
    visibility = ["//visibility:private"],
    deps = ["//array"],
)

weft_library(
    name = "scopes",
    hdrs = ["generated/scopes.h"],
    visibility = ["//tests/tools/api:__pkg__"],
    deps = ["//array:prim"],
)
