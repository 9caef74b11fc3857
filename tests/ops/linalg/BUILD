load("//tests/gpu:defs.bzl", "weft_test_everywhere")
load("//tests/ops/logic:linked_libraries.bzl", "linked_libraries")
load("//tools/build:defs.bzl", "weft_py_test", "weft_test")

weft_test(
    name = "linalg_test",
    size = "small",
    srcs = ["linalg_test.cc"],
    deps = [
        "//array",
        "//ops/linalg",
        "//tests/support:matchers",
    ],
)

weft_test_everywhere(
    name = "elimination_test",
    srcs = ["elimination_test.cc"],
    deps = [
        "//array",
        "//graph:autodiff",
        "//graph:control",
        "//graph:jit",
        "//graph:vmap",
        "//ops/generation:diagonal",
        "//ops/generation:random",
        "//ops/linalg:cholesky",
        "//ops/linalg:products",
        "//ops/linalg:solve",
        "//tests/support:matchers",
    ],
)

_LINKED = {
    "cholesky": "//ops/linalg:cholesky",
    "expm": "//ops/linalg:expm",
    "math": "//ops/math",
    "polynomial": "//ops/linalg:polynomial",
    "solve": "//ops/linalg:solve",
}

[linked_libraries(
    name = "linked_by_" + name,
    library = library,
) for name, library in _LINKED.items()]

weft_py_test(
    name = "link_test",
    size = "small",
    srcs = ["link_test.py"],
    data = [":linked_by_" + name for name in _LINKED],
)
