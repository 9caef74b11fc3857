load("//tests/gpu/support:defs.bzl", "lavapipe_test")
load("//tools/build:defs.bzl", "weft_py_test")

exports_files(["example.py"])

[
    weft_py_test(
        name = program + "_test",
        srcs = [
            "example.py",
            program + "_test.py",
        ],
        data = ["//examples:" + program],
    )
    for program in [
        "bayesian_regression",
        "convnet",
        "digits",
        "fluid",
        "ode_fit",
    ]
]

weft_py_test(
    name = "digits_mpi_test",
    srcs = [
        "digits_mpi_test.py",
        "example.py",
        "//tests/graph/distributed:launch",
    ],
    data = [
        "//examples:digits",
        "//examples:digits_mpi",
    ],
)

weft_py_test(
    name = "particles_on_any_device",
    srcs = [
        "example.py",
        "particles_test.py",
    ],
    data = ["//examples:particles"],
    main = "particles_test.py",
    tags = ["manual"],
)

lavapipe_test(
    name = "particles_test",
    program = ":particles_on_any_device",
)

weft_py_test(
    name = "gpt_test",
    srcs = ["gpt_test.py"],
    data = [
        "//examples:gpt",
        "//tests/graph/nn:pytorch.npz",
    ],
)
