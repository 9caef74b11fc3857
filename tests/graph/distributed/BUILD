load("//tools/build:defs.bzl", "weft_py_test", "weft_test")

_ENV = {
    "HOME": "/nonexistent",  # As in launch.py.
    # Open MPI has no frame pointers, by which its leaks could be told from weft's.
    "LSAN_OPTIONS": "suppressions=$(rootpath mpi_leaks.txt):fast_unwind_on_malloc=0",
    # It would overwrite mmap, which sanitizers have replaced.
    "OMPI_MCA_memory": "^patcher",
}

filegroup(
    name = "launch",
    srcs = ["launch.py"],
    visibility = ["//tests:__subpackages__"],
)

weft_test(
    name = "world_test",
    size = "small",
    srcs = ["world_test.cc"],
    data = ["mpi_leaks.txt"],
    env = _ENV,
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
    data = ["mpi_leaks.txt"],
    env = _ENV,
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
