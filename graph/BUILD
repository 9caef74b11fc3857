load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "graph",
    hdrs = ["graph.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":autodiff",
        ":draw",
        ":inspect",
        ":jit",
        ":tree",
        ":vmap",
    ],
)

weft_library(
    name = "tree",
    srcs = ["tree.cc"],
    hdrs = ["tree.h"],
    implementation_deps = ["//array:prim"],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "inspect",
    srcs = [
        "gradients.cc",
        "inspect.cc",
    ],
    hdrs = ["inspect.h"],
    implementation_deps = [
        ":rules",
        "//array:prim",
        "//array/core",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "draw",
    srcs = ["draw.cc"],
    hdrs = ["draw.h"],
    implementation_deps = [
        ":graphviz",
        ":inspect",
        "//array:prim",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "graphviz",
    srcs = ["graphviz.cc"],
    hdrs = ["graphviz.h"],
    implementation_deps = [
        "//array/base",
        "//array/types",
        "//system:files",
        "//system:program",
    ],
)

weft_library(
    name = "autodiff",
    srcs = [
        "custom.cc",
        "derivation.cc",
        "grad_operation.cc",
    ],
    hdrs = [
        "autodiff.h",
        "custom.h",
        "derivation.h",
        "grad.h",
        "grad_operation.h",
        "products.h",
    ],
    implementation_deps = [
        ":rules",
        "//array:prim",
        "//array/core",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":tree",
        "//array",
    ],
)

weft_library(
    name = "jit",
    srcs = [
        "jit.cc",
        "specialization.cc",
    ],
    hdrs = [
        "jit.h",
        "specialization.h",
    ],
    implementation_deps = [
        "//array:prim",
        "//array/base",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":tree",
        "//array",
        "//array/core",
    ],
)

weft_library(
    name = "vmap",
    srcs = ["vmap.cc"],
    hdrs = ["vmap.h"],
    implementation_deps = [
        ":rules",
        "//array:prim",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":tree",
        "//array",
    ],
)

# The derivative and the batched form of each primitive.
weft_library(
    name = "rules",
    srcs = glob(["rules/*.cc"]),
    hdrs = glob(["rules/*.h"]),
    visibility = [":__subpackages__"],
    deps = [
        "//array",
        "//array:prim",
        "//array/core",
        "//array/types",
    ],
)
