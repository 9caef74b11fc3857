load("//tools/build:defs.bzl", "weft_binary", "weft_library", "weft_py_binary")

_SHARED = [
    "peer.py",
    "record.py",
    "//tests/benchmarks:compare_sources",
]

weft_py_binary(
    name = "programs",
    srcs = ["main.py"] + _SHARED,
    data = [
        ":framework_peer",
        ":numpy_peer",
        ":timer",
    ],
    tags = ["manual"],
    visibility = ["//tests/benchmarks:__pkg__"],
)

weft_py_binary(
    name = "alone",
    srcs = ["main.py"] + _SHARED,
    args = [
        "--rounds=1",
        "--peers",
    ],
    data = [":timer"],
)

weft_py_binary(
    name = "numpy_peer",
    srcs = [
        "numpy_twins.py",
    ] + _SHARED,
    main = "peer.py",
)

weft_py_binary(
    name = "framework_peer",
    srcs = [
        "jax_twins.py",
        "pytorch_twins.py",
    ] + _SHARED,
    environment = "peers",
    main = "peer.py",
    tags = ["manual"],
)

weft_binary(
    name = "timer",
    srcs = ["timer.cc"],
    deps = [
        ":kinds",
        "//tests/benchmarks:harness",
        "//third_party:benchmark",
    ],
)

weft_binary(
    name = "explain",
    srcs = ["explain.cc"],
    deps = [
        ":kinds",
        "//graph:explain",
        "//graph:jit",
        "//graph:profile",
    ],
)

weft_binary(
    name = "generation",
    srcs = ["generation.cc"],
    deps = [
        ":kinds",
        "//array/cpu/codegen",
        "//graph:jit",
        "//third_party:fmt",
    ],
)

weft_library(
    name = "kinds",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "explain.cc",
            "generation.cc",
            "timer.cc",
        ],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//tests/benchmarks:__pkg__"],
    deps = [
        "//array",
        "//graph:autodiff",
        "//graph:control",
        "//graph:jit",
        "//graph/nn",
        "//ops/fft",
        "//ops/generation:diagonal",
        "//ops/generation:pad",
        "//ops/generation:random",
        "//ops/generation:spacing",
        "//ops/generation:triangle",
        "//ops/linalg:decompose",
        "//ops/linalg:solve",
        "//ops/manipulation:join",
        "//ops/manipulation:rearrange",
        "//ops/manipulation:transpose",
        "//ops/manipulation:where",
        "//ops/math:arithmetic",
        "//ops/math:complex",
        "//ops/math:exponential",
        "//ops/math:piecewise",
        "//ops/math:products",
        "//ops/math:reduce",
        "//ops/math:rounding",
        "//ops/math:statistics",
        "//ops/math:trigonometric",
        "//tests/benchmarks:harness",
    ],
)
