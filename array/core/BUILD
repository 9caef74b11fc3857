load("//tools/build:defs.bzl", "weft_library")

package(default_visibility = ["//:internal"])

# What public headers are made of. None of it includes fmt.
weft_library(
    name = "types",
    srcs = [
        "dtype.cc",
        "error.cc",
        "message.cc",
        "promotion.cc",
        "scalar.cc",
        "settings.cc",
        "shape.cc",
        "stats.cc",
    ],
    hdrs = [
        "concepts.h",
        "counters.h",
        "dtype.h",
        "element.h",
        "error.h",
        "message.h",
        "node_ref.h",
        "op_scope.h",
        "promotion.h",
        "reduction.h",
        "ref.h",
        "scalar.h",
        "scalar_op.h",
        "settings.h",
        "shape.h",
        "small_vector.h",
        "stats.h",
    ],
    deps = ["//third_party:fmt"],
)

# Nodes, the planner, and the interface of a back end.
weft_library(
    name = "core",
    srcs = [
        "apply.cc",
        "backlog.cc",
        "evaluate.cc",
        "layout.cc",
        "lowering.cc",
        "node.cc",
        "pending_graph.cc",
        "planner.cc",
        "primitive.cc",
        "trace.cc",
    ],
    hdrs = [
        "apply.h",
        "backend.h",
        "backlog.h",
        "buffer.h",
        "evaluate.h",
        "kernel.h",
        "layout.h",
        "lowering.h",
        "node.h",
        "pending_graph.h",
        "planner.h",
        "primitive.h",
        "process_mutex.h",
        "ref_count.h",
        "trace.h",
    ],
    implementation_deps = ["//third_party:fmt"],
    deps = [":types"],
)
