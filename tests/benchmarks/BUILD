load("//tools/build:defs.bzl", "weft_binary", "weft_kernels", "weft_library", "weft_py_binary")

weft_binary(
    name = "cpu",
    srcs = ["cpu.cc"],
    deps = [
        ":limits",
        ":run_rows",
        "//array/cpu/runtime",
        "//third_party:benchmark",
    ],
)

weft_binary(
    name = "gpu",
    srcs = ["gpu.cc"],
    deps = [
        ":harness",
        ":rows",
        ":run_rows",
        "//gpu/vulkan",
        "//tests/benchmarks/programs:kinds",
        "//third_party:benchmark",
    ],
)

weft_library(
    name = "harness",
    srcs = [
        "harness.cc",
        "resident.cc",
    ],
    hdrs = [
        "harness.h",
        "resident.h",
    ],
    visibility = [":__subpackages__"],
    deps = [
        "//array",
        "//io:npz",
        "//third_party:benchmark",
    ],
)

weft_library(
    name = "run_rows",
    srcs = ["run_rows.cc"],
    hdrs = ["run_rows.h"],
    deps = [
        ":harness",
        ":rows",
    ],
)

weft_library(
    name = "rows",
    srcs = [
        "rows.cc",
        "variants.cc",
    ],
    hdrs = [
        "mlp.h",
        "rows.h",
        "variants.h",
    ],
    deps = [
        "//:weft",
        "//array",
        "//graph/nn",
    ],
)

weft_kernels(
    name = "limits",
    srcs = ["limits.cc"],
    hdrs = ["limits.h"],
    deps = [
        "//array",
        "//array/cpu/runtime",
        "//third_party:benchmark",
    ],
)

weft_binary(
    name = "transforms",
    srcs = ["transforms.cc"],
    deps = [
        ":rows",
        ":timing",
        "//:weft",
        "//examples:convnet_model",
        "//examples:predator_prey",
        "//third_party:fmt",
    ],
)

weft_binary(
    name = "scaling",
    srcs = ["scaling.cc"],
    deps = [
        ":rows",
        ":timing",
        "//third_party:fmt",
    ],
)

weft_binary(
    name = "contention",
    srcs = ["contention.cc"],
    deps = [
        ":rows",
        "//third_party:fmt",
    ],
)

weft_library(
    name = "timing",
    hdrs = ["timing.h"],
    visibility = [":__subpackages__"],
)

weft_py_binary(
    name = "chart",
    srcs = ["chart.py"],
)

_PEER = [
    "jitted.py",
    "peer.py",
    "training.py",
    "workloads.py",
]

filegroup(
    name = "compare_sources",
    srcs = [
        "compare.py",
        "contestants.py",
    ] + _PEER,
    visibility = [":__subpackages__"],
)

weft_py_binary(
    name = "compare",
    srcs = [
        "compare.py",
        "contestants.py",
    ] + _PEER,
    data = [
        ":cpu",
        ":framework_peer",
        ":numpy_peer",
        "//tests/benchmarks/rivals:eigen",
        "//tests/benchmarks/rivals:xtensor",
    ],
    tags = ["manual"],
)

alias(
    name = "programs",
    actual = "//tests/benchmarks/programs",
    tags = ["manual"],
)

weft_py_binary(
    name = "numpy_peer",
    srcs = _PEER,
    main = "peer.py",
)

weft_py_binary(
    name = "framework_peer",
    srcs = _PEER,
    environment = "peers",
    main = "peer.py",
    tags = ["manual"],
)
