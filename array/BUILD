load("//tools/build:defs.bzl", "weft_library")

_PUBLIC_HEADERS = [
    "array.h",
    "array_like.h",
    "context.h",
    "device.h",
    "handle.h",
    "host.h",
    "index.h",
    "make.h",
    "named.h",
    "operators.h",
    "parameters.h",
]

_PRIM_HEADERS = ["prim.h"] + glob([
    "prim/*.h",
    "print/*.h",
])

# Array, its operators, indexing and printing, the five basic makers, and the context.
weft_library(
    name = "array",
    hdrs = _PUBLIC_HEADERS,
    visibility = ["//visibility:public"],
    deps = [
        ":implementation",
        "//array/core:types",
    ],
)

# What functions are composed of.
weft_library(
    name = "prim",
    hdrs = _PRIM_HEADERS,
    visibility = ["//:internal"],
    deps = [
        ":array",
        "//array/core",
        "//array/core:types",
    ],
)

# One library serves both: Array's methods call the primitives, which take and return Arrays.
weft_library(
    name = "implementation",
    srcs = [
        "array_like.cc",
        "context.cc",
        "device.cc",
        "handle.cc",
        "host.cc",
        "index.cc",
        "make.cc",
        "methods.cc",
        "operators.cc",
        "parameters.cc",
        "selection.cc",
    ] + glob([
        "prim/*.cc",
        "print/*.cc",
    ]),
    hdrs = _PUBLIC_HEADERS + _PRIM_HEADERS + ["selection.h"],
    implementation_deps = [
        "//array/core",
        "//array/core:types",
        "//array/cpu",
        "//third_party:fmt",
    ],
)

# Arrays over memory that weft does not own.
weft_library(
    name = "borrow",
    srcs = ["borrow.cc"],
    hdrs = ["borrow.h"],
    implementation_deps = [
        "//array/core",
        "//array/core:types",
        "//array/cpu",
    ],
    visibility = ["//:internal"],
    deps = [":array"],
)
