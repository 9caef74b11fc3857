load("//tools/build:defs.bzl", "weft_library")

_PUBLIC_HEADERS = [
    "array.h",
    "array_like.h",
    "capture.h",
    "context.h",
    "device.h",
    "handle.h",
    "host.h",
    "index.h",
    "make.h",
    "named.h",
    "operators.h",
    "parameters.h",
    "parts.h",
    "slice_scope.h",
    "state.h",
    "watch.h",
    "wrap.h",
]

_PRIM_HEADERS = [
    "borrow.h",
    "prim.h",
] + glob([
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
        "//array/base",
        "//array/ir",
        "//array/types",
    ],
)

# What functions are composed of.
weft_library(
    name = "prim",
    hdrs = _PRIM_HEADERS,
    visibility = ["//:internal"],
    deps = [
        ":array",
        "//array/base",
        "//array/ir",
        "//array/runtime",
        "//array/types",
    ],
)

# One library serves both: Array's methods call the primitives, which take and return Arrays.
weft_library(
    name = "implementation",
    srcs = [
        "array_like.cc",
        "borrow.cc",
        "capture.cc",
        "context.cc",
        "device.cc",
        "handle.cc",
        "host.cc",
        "index.cc",
        "make.cc",
        "methods.cc",
        "operators.cc",
        "parameters.cc",
        "parts.cc",
        "selection.cc",
        "slice_scope.cc",
        "state.cc",
        "wrap.cc",
    ] + glob([
        "prim/*.cc",
        "print/*.cc",
    ]),
    hdrs = _PUBLIC_HEADERS + _PRIM_HEADERS + ["selection.h"],
    implementation_deps = [
        "//array/base",
        "//array/cpu",
        "//array/cpu/passes",
        "//array/cpu/runtime",
        "//array/ir",
        "//array/runtime",
        "//array/schedule",
        "//array/types",
        "//third_party:fmt",
    ],
)

# Exchange with other libraries.
weft_library(
    name = "dlpack",
    srcs = ["dlpack.cc"],
    hdrs = ["dlpack.h"],
    implementation_deps = [
        ":prim",
        "//array/base",
        "//array/ir",
        "//array/runtime",
        "//array/types",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":array",
        "//third_party:dlpack",
    ],
)
