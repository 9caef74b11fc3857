load("//tests/gpu/support:defs.bzl", "lavapipe_test")
load("//tools/build:defs.bzl", "weft_binary", "weft_py_binary", "weft_py_test", "weft_test")

weft_py_binary(
    name = "numpy_examples",
    srcs = ["numpy_examples.py"],
)

genrule(
    name = "numpy_test_source",
    srcs = ["//docs:numpy.md"],
    outs = ["numpy_test.cc"],
    cmd = "$(location :numpy_examples) $< >$@",
    tools = [":numpy_examples"],
)

weft_test(
    name = "numpy_test",
    srcs = ["numpy_test.cc"],
    deps = [
        "//:weft",
    ],
)

# Pages with one whole program, and its output.
_PAGES = {
    "distributed": (
        "//docs:distributed.md",
        ["//graph/distributed"],
        [],
    ),
    "gpu": (
        "//docs:gpu.md",
        ["//gpu/vulkan"],
        ["manual"],
    ),
    "readme": ("//:README.md", [], []),
}

[
    (
        genrule(
            name = name + "_source",
            srcs = [page],
            outs = [name + ".cc"],
            cmd = "sed -n '/^```cpp$$/,/^```$$/{/^```/!p}' $< >$@",
        ),
        weft_binary(
            name = name,
            srcs = [name + ".cc"],
            deps = ["//:weft"] + deps,
        ),
        weft_py_test(
            name = name + "_test",
            size = "small",
            srcs = ["page_test.py"],
            args = [
                "tests/docs/" + name,
                "$(rootpath {})".format(page),
            ],
            data = [
                name,
                page,
            ],
            tags = tags,
        ),
    )
    for name, (page, deps, tags) in _PAGES.items()
]

lavapipe_test(
    name = "gpu_test_on_lavapipe",
    args = [
        "tests/docs/gpu",
        "docs/gpu.md",
    ],
    program = ":gpu_test",
)
