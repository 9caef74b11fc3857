load("//tools/build:defs.bzl", "weft_py_test")
load("//tools/dist:defs.bzl", "distribution")

_TOOLS = [
    "@weft_consumer//:cmake",
]

_PROJECT = _TOOLS + [
    "//docs:installing.md",
    "//tests/consumer/project:files",
    "//tests/gpu/support:environment",
    "//tests/gpu/support:on_lavapipe.sh",
    "@weft_lavapipe//:libvulkan.so.1",
]

# These read the whole checkout and run Bazel, so their results cannot be cached.
[
    weft_py_test(
        name = name,
        timeout = "eternal",
        srcs = [
            name + ".py",
            "bazel_project.py",
            "checkout.py",
            "support.py",
            "//tests/surface:record.py",
        ],
        data = _PROJECT + [
            "//:MODULE.bazel",
            "//tests/surface:released.txt",
        ],
        env_inherit = [
            "HOME",
            "PATH",
            "WEFT_CACHE",
        ],
        tags = [
            area,
            "external",
            "local",
            "manual",
        ],
    )
    for name, area in {
        "bzlmod_test": "bzlmod",
        "rebuild_test": "archive",
        "workspace_test": "consumers",
    }.items()
]

distribution(
    name = "again",
    out = "again.tar.gz",
)

weft_py_test(
    name = "dist_test",
    srcs = [
        "dist_test.py",
        "support.py",
    ],
    data = _PROJECT + [
        ":again",
        "//:dist",
        "//tests/ops:api_test.cc",
        "//tests/support:matchers.cc",
        "//tests/support:matchers.h",
        "@weft_consumer_gtest//:libgtest.so",
    ],
    tags = [
        "archive",
        "manual",
    ],
)

weft_py_test(
    name = "headers_test",
    srcs = [
        "headers_test.py",
        "support.py",
    ],
    data = _TOOLS + ["//tools/docs:public"],
    tags = [
        "archive",
        "manual",
    ],
)
