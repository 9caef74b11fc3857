load("//tools/build:defs.bzl", "weft_binary", "weft_py_binary")

weft_py_binary(
    name = "data_parallel",
    srcs = [
        "data_parallel.py",
        "//tests/graph/distributed:launch",
    ],
    data = [
        ":steps",
        "//third_party:mpirun",
    ],
)

weft_binary(
    name = "steps",
    srcs = ["steps.cc"],
    deps = [
        "//array",
        "//examples:perceptron",
        "//graph/distributed",
        "//graph/nn",
        "//ops/generation:random",
    ],
)
