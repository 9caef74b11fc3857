load("//tools/build:defs.bzl", "weft_library")

# The layers from the bottom are :handle, //array/prim, //array/print beside :indexing, and :array.
# Array and ArrayLike are declared at the bottom, but each of their methods is defined in the lowest
# layer that has the means. //tests/array/layers checks that no layer calls one above it.

# Who may use weft's errors, containers, dtypes and shapes without going through :array.
package_group(
    name = "library_code",
    packages = [
        "//array/...",
        "//gpu/...",
        "//graph/...",
        "//io/...",
        "//ops/...",
        "//system",
        "//tests/...",
        "//tools/cli",
        "//wasm/bridge/...",
    ],
)

_HANDLE_HEADERS = [
    "array_like.h",
    "capture.h",
    "context.h",
    "device.h",
    "handle.h",
    "host.h",
    "operators.h",
    "parameters.h",
    "slice_scope.h",
    "state.h",
    "watch.h",
]

# An Array's storage and accessors, devices, the context, and how traces watch variables.
weft_library(
    name = "handle",
    srcs = [
        "borrow.cc",
        "capture.cc",
        "context.cc",
        "device.cc",
        "handle.cc",
        "host.cc",
        "parameters.cc",
        "slice_scope.cc",
        "state.cc",
    ],
    hdrs = _HANDLE_HEADERS + ["borrow.h"],
    implementation_deps = [
        "//array/cpu",
        "//array/cpu/runtime",
        "//array/runtime",
    ],
    visibility = [
        "//array/prim:__pkg__",
        "//array/print:__pkg__",
        "//tests/array/layers:__pkg__",
    ],
    deps = [
        "//array/base",
        "//array/ir",
        "//array/types",
    ],
)

# NumPy's indexing, for reading and for writing.
weft_library(
    name = "indexing",
    srcs = [
        "index.cc",
        "selection.cc",
    ],
    hdrs = [
        "index.h",
        "selection.h",
    ],
    implementation_deps = [
        "//array/base",
        "//array/ir",
        "//array/prim",
        "//array/schedule",
    ],
    visibility = ["//tests/array/layers:__pkg__"],
    deps = [
        ":handle",
        "//array/types",
    ],
)

# Array with its methods, operators, indexing and printing, the five basic makers, and the context.
weft_library(
    name = "array",
    srcs = [
        "make.cc",
        "methods.cc",
        "operators.cc",
        "parts.cc",
        "slice_position.cc",
        "span.cc",
        "wrap.cc",
    ],
    hdrs = _HANDLE_HEADERS + [
        "array.h",
        "index.h",
        "make.h",
        "named.h",
        "parts.h",
        "wrap.h",
    ],
    implementation_deps = [
        "//array/cpu",
        "//array/prim",
        "//array/print",
        "//array/runtime",
        "//array/schedule",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":handle",
        ":indexing",
        "//array/base",
        "//array/ir",
        "//array/types",
    ],
)

# What functions are composed of: the primitives' constructors, with no way to reach a node.
weft_library(
    name = "prim",
    hdrs = [
        "borrow.h",
        "prim.h",
        "//array/prim:interface",
    ],
    visibility = ["//:internal"],
    deps = [
        ":array",
        "//array/base",
        "//array/ir",
        "//array/prim",
        "//array/types",
    ],
)

# Shares work that is no kernel among the context's threads.
weft_library(
    name = "parallel",
    srcs = ["parallel.cc"],
    hdrs = ["parallel.h"],
    implementation_deps = ["//array/cpu/runtime"],
    visibility = [
        "//io:__subpackages__",
        "//ops/linalg:__pkg__",
    ],
    deps = ["//array/base"],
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
