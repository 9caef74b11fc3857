load("//tools/build:defs.bzl", "weft_py_binary", "weft_py_test")
load(":fuzzer.bzl", "weft_fuzzer")

package(default_testonly = True)

config_setting(
    name = "tsan",
    values = {"platform_suffix": "tsan"},
    visibility = ["//visibility:private"],
)

weft_fuzzer(
    name = "npy",
    srcs = ["npy.cc"],
    deps = [
        "//array",
        "//io:npy",
    ],
)

weft_fuzzer(
    name = "zip",
    srcs = ["zip.cc"],
    hdrs = ["archive.h"],
    deps = [
        "//array",
        "//io:npz",
    ],
)

weft_fuzzer(
    name = "safetensors",
    srcs = ["safetensors.cc"],
    hdrs = ["archive.h"],
    deps = [
        "//array",
        "//io:safetensors",
    ],
)

weft_fuzzer(
    name = "text",
    srcs = ["text.cc"],
    deps = [
        "//array",
        "//io/table:read",
        "//system:files",
    ],
)

_SOURCES = [
    "fuzz.py",
    "seeds.py",
]

_FUZZERS = [
    ":npy",
    ":safetensors",
    ":text",
    ":zip",
]

weft_py_binary(
    name = "fuzz",
    srcs = _SOURCES,
    data = _FUZZERS,
)

weft_py_test(
    name = "fuzz_test",
    size = "medium",
    srcs = ["fuzz_test.py"] + _SOURCES,
    data = _FUZZERS,
    shard_count = 4,
    tags = [
        "fuzz",
        "manual",
    ],
)
