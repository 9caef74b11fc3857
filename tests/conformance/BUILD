load("//tests/gpu/support:defs.bzl", "lavapipe_test")
load("//tools/build:defs.bzl", "weft_binary", "weft_library", "weft_py_test")

package(default_testonly = True)

_HARNESS = glob(["harness/*.py"])

_CASES = glob(["*/*_test.py"])

_THEMES = [path.removesuffix("_test.py") for path in _CASES]

_SOURCES = {
    theme: [theme + "_test.py"] + _HARNESS + glob(
        [theme.split("/")[0] + "/*.py"],
        allow_empty = True,
        exclude = _CASES,
    )
    for theme in _THEMES
}

# Rows that only these tests need: operators, indexing, and functions that take callbacks.
_EXTRA_ROWS = [path.removesuffix("_rows.cc") for path in glob(["*/*_rows.cc"])]

filegroup(
    name = "harness_sources",
    srcs = _HARNESS,
    visibility = ["//tests:__subpackages__"],
)

filegroup(
    name = "case_sources",
    srcs = ["every_theme.py"] + glob(["*/*.py"]),
    visibility = ["//tests:__subpackages__"],
)

weft_library(
    name = "wire",
    srcs = ["runner/wire.cc"],
    hdrs = ["runner/wire.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//array",
        "//array:prim",
        "//ops/registry:table",
    ],
)

weft_library(
    name = "runner",
    srcs = ["runner/main.cc"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":wire",
        "//array",
        "//ops/registry:table",
    ],
)

[
    weft_library(
        name = theme + "_rows",
        srcs = [theme + "_rows.cc"],
        deps = [
            "//ops/registry:table",
            "//array" if theme.startswith("array/") else "//ops/" + theme.split("/")[0],
        ],
        alwayslink = True,
    )
    for theme in _EXTRA_ROWS
]

# A theme's runner links that theme alone, so that a change repeats only the tests it can affect.
[
    weft_binary(
        name = theme + "_runner",
        deps = [":runner"] + [
            theme + "_rows" if theme in _EXTRA_ROWS else "//ops/registry:" + theme,
        ],
    )
    for theme in _THEMES
]

[
    weft_py_test(
        name = theme + "_test",
        srcs = _SOURCES[theme],
        data = [theme + "_runner"],
    )
    for theme in _THEMES
]

test_suite(
    name = "on_the_cpu",
    tests = [theme + "_test" for theme in _THEMES],
    visibility = ["//tests:__pkg__"],
)

# It links everything, and also serves the tests on a GPU.
weft_binary(
    name = "coverage_runner",
    deps = [
        ":runner",
        "//gpu/vulkan",
        "//ops/registry",
    ] + [theme + "_rows" for theme in _EXTRA_ROWS],
)

_ON_GPU = [
    "--device=GPU",
    "--runner=tests/conformance/coverage_runner",
]

# This runs on the machine's own GPU.
weft_py_test(
    name = "on_any_gpu",
    srcs = [":case_sources"],
    args = _ON_GPU,
    data = [":coverage_runner"],
    main = "every_theme.py",
    tags = ["manual"],
)

# Most of the time goes to compiling shaders, which the themes share when they run together.
lavapipe_test(
    name = "on_gpu",
    args = _ON_GPU + ["--one-in=16"],
    program = ":on_any_gpu",
    shard_count = 6,
)

weft_py_test(
    name = "coverage_test",
    srcs = glob(["**/*.py"]),
    data = [":coverage_runner"],
)

weft_py_test(
    name = "complex_numbers_test",
    srcs = [
        "complex_numbers_test.py",
        ":case_sources",
    ],
    args = ["--runner=tests/conformance/coverage_runner"],
    data = [":coverage_runner"],
    main = "complex_numbers_test.py",
)

weft_binary(
    name = "harness_runner",
    deps = [
        ":runner",
        "//ops/registry:array/make",
    ],
)

weft_py_test(
    name = "harness_test",
    srcs = ["harness_test.py"] + _HARNESS,
    data = [":harness_runner"],
)
