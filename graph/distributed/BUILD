load("//tools/build:defs.bzl", "weft_library")

weft_library(
    name = "distributed",
    srcs = ["world.cc"],
    hdrs = ["world.h"],
    implementation_deps = [
        ":communicator",
        "//array:prim",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//array",
        "//graph/nn",
    ],
)

# All that calls MPI.
weft_library(
    name = "communicator",
    srcs = ["communicator.cc"],
    hdrs = ["communicator.h"],
    implementation_deps = [
        "//array/base",
        "//array/types",
        "//third_party:mpi",
    ],
)
