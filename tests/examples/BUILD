load("//tools/build:defs.bzl", "weft_py_test")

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
        "convnet",
        "digits",
        "ode_fit",
    ]
]
