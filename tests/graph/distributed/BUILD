load("//tools/build:defs.bzl", "weft_py_test", "weft_test")

filegroup(
    name = "launch",
    srcs = ["launch.py"],
    visibility = ["//tests:__subpackages__"],
)

weft_test(
    name = "world_test",
    size = "small",
    srcs = ["world_test.cc"],
    env = {"HOME": "/nonexistent"},  # As in launch.py.
    deps = [
        "//:weft",
        "//graph/distributed",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "own_mpi_test",
    size = "small",
    srcs = ["own_mpi_test.cc"],
    env = {"HOME": "/nonexistent"},  # As in launch.py.
    deps = [
        "//graph/distributed",
        "//third_party:mpi",
    ],
)

weft_py_test(
    name = "ranks_test",
    srcs = [
        "ranks_test.py",
        ":launch",
    ],
    data = [
        ":world_test",
        "//third_party:mpirun",
    ],
)
