load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "graph",
    hdrs = ["graph.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":autodiff",
        ":control",
        ":debug_print",
        ":draw",
        ":explain",
        ":inspect",
        ":jit",
        ":profile",
        ":tree",
        ":vmap",
    ],
)

weft_library(
    name = "tree",
    srcs = ["tree.cc"],
    hdrs = [
        "flat_tree.h",
        "tree.h",
    ],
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
        "//array/ir",
        "//array/runtime",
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
        "//array/ir",
        "//array/prim",
        "//array/runtime",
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
        ":rules",
        ":state_swapper",
        "//array:prim",
        "//array/base",
        "//array/ir",
        "//array/prim",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":tree",
        "//array",
        "//array/runtime",
    ],
)

weft_library(
    name = "explain",
    srcs = ["explain.cc"],
    hdrs = ["explain.h"],
    implementation_deps = [
        "//array:prim",
        "//array/runtime",
        "//array/schedule",
    ],
    visibility = ["//visibility:public"],
    deps = [":jit"],
)

weft_library(
    name = "profile",
    srcs = ["profile.cc"],
    hdrs = ["profile.h"],
    implementation_deps = [
        "//array/base",
        "//array/runtime",
        "//array/schedule",
        "//array/types",
        "//system:files",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "debug_print",
    srcs = ["debug_print.cc"],
    hdrs = ["debug_print.h"],
    implementation_deps = [
        "//array:prim",
        "//array/ir",
        "//array/schedule",
        "//io:summary",
    ],
    visibility = ["//visibility:public"],
    deps = ["//array"],
)

weft_library(
    name = "vmap",
    srcs = ["vmap.cc"],
    hdrs = ["vmap.h"],
    implementation_deps = [
        ":rules",
        "//array:prim",
        "//array/ir",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":tree",
        "//array",
    ],
)

# Loops, branches, checkpoints and host functions.
weft_library(
    name = "control",
    srcs = [
        "cond.cc",
        "host_function.cc",
        "loops.cc",
    ],
    hdrs = [
        "cond.h",
        "host_function.h",
        "loops.h",
    ],
    implementation_deps = [
        ":body",
        ":rules",
        "//array:prim",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":tree",
        "//array",
    ],
)

weft_library(
    name = "body",
    srcs = ["body.cc"],
    hdrs = ["body.h"],
    implementation_deps = [
        "//array:prim",
        "//array/prim",
        "//array/runtime",
    ],
    deps = [
        ":rules",
        ":state_swapper",
        ":tree",
        "//array",
    ],
)

weft_library(
    name = "state_swapper",
    srcs = ["state_swapper.cc"],
    hdrs = ["state_swapper.h"],
    implementation_deps = [
        "//array:prim",
        "//array/runtime",
    ],
    deps = [
        "//array",
        "//array/base",
        "//array/ir",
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
        "//array/ir",
        "//array/prim",
        "//array/runtime",
        "//array/types",
    ],
)
