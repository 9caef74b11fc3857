load("//tests/gpu/support:defs.bzl", "lavapipe_test")
load("//tools/build:defs.bzl", "weft_binary", "weft_library", "weft_py_binary", "weft_py_test", "weft_test")
load(":defs.bzl", "samples")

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
    "architecture": ("//docs:architecture.md", [], []),
    "complex": ("//docs:complex.md", [], []),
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

weft_py_binary(
    name = "extract",
    srcs = ["extract.py"],
)

# Pages whose samples are parts of a program, and how many each has.
_FRAGMENTS = {
    "display": 4,
    "files": 3,
    "graphs": 9,
    "loops": 9,
    "tables": 2,
    "training": 6,
}

# Samples name results in order to show their types.
_SAMPLE_COPTS = [
    "-Wno-unused-result",
    "-Wno-unused-value",
    "-Wno-unused-variable",
]

[
    (
        samples(
            name = name,
            count = count,
        ),
        weft_test(
            name = name + "_test",
            size = "small",
            srcs = [
                "in_folder.h",
                name + "_samples",
                name + "_test.cc",
            ],
            copts = _SAMPLE_COPTS,
            data = [
                "//docs:{}.md".format(name),
                "//third_party:dot",
            ],
            env = {"WEFT_DOT": "$(rootpath //third_party:dot)"},
            deps = [
                "//:weft",
                "//io",
                "//io:formatters",
                "//io:text",
                "//tests/support:matchers",
            ],
        ),
    )
    for name, count in _FRAGMENTS.items()
]

samples(
    name = "vulkan",
    count = 1,
)

weft_library(
    name = "vulkan_sample",
    srcs = [
        "vulkan_test.cc",
        ":vulkan_samples",
    ],
    copts = _SAMPLE_COPTS,
    deps = ["//gpu/vulkan"],
)

weft_py_test(
    name = "manual_test",
    size = "small",
    srcs = ["manual_test.py"],
    data = [
        ":vulkan_sample",  # It only has to compile.
        "//:MODULE.bazel",
        "//tools/cli:weft",
    ],
    env_inherit = ["PATH"],
    # It follows links to any file of the checkout.
    tags = [
        "external",
        "local",
    ],
)
