load("//tools/build:defs.bzl", "by_platform", "weft_binary", "weft_library")

_WASM = ["@platforms//cpu:wasm32"]

exports_files(
    ["generated/comments.json"],
    visibility = ["//wasm:__pkg__"],
)

# What a loop of small calls spends its time in.
_HOT_ROWS = [
    "rows/arithmetic.cc",
    "rows/array.cc",
    "rows/transforms.cc",
]

weft_library(
    name = "bridge",
    srcs = glob(["*.cc"]) + _HOT_ROWS,
    hdrs = glob(["*.h"]),
    target_compatible_with = _WASM,
    deps = [
        "//array",
        "//array:prim",
        "//array/base",
        "//array/types",
        "//graph",
        "//ops/math:arithmetic",
        "//ops/registry",
        "//ops/registry:readers",
        "//ops/registry:table",
        "//system/os",
    ],
    alwayslink = True,
)

# Random generators. These rows need nothing of JavaScript's, so native tests can call them too.
_GENERATOR_ROWS = [
    "generated/generator.cc",
    "rows/random.cc",
]

weft_library(
    name = "generator_rows",
    srcs = _GENERATOR_ROWS,
    hdrs = ["handle.h"],
    copts = by_platform(wasm = ["-Oz"]),
    visibility = [
        "//tests/benchmarks/functions:__pkg__",
        "//tests/ops/generation:__pkg__",
    ],
    deps = [
        "//array",
        "//array/base",
        "//ops/generation:multivariate_normal",
        "//ops/generation:random",
        "//ops/registry:readers",
        "//ops/registry:table",
    ],
    alwayslink = True,
)

# The other rows are compiled for size, as those of //ops/registry are.
weft_library(
    name = "rows",
    srcs = glob(
        ["rows/*.cc"],
        exclude = _HOT_ROWS + _GENERATOR_ROWS,
    ),
    copts = ["-Oz"],
    target_compatible_with = _WASM,
    deps = [
        ":bridge",
        "//array",
        "//array:prim",
        "//array/base",
        "//gpu/webgpu",
        "//graph",
        "//graph/nn",
        "//io:npy",
        "//io:npz",
        "//io:pictures",
        "//io:summary",
        "//io:summary_line",
        "//ops/generation:from_function",
        "//ops/manipulation:apply",
        "//ops/registry:nn/functions",
        "//ops/registry:nn/images",
        "//ops/registry:readers",
        "//ops/registry:table",
    ],
    alwayslink = True,
)

# A bare module. What it imports, //wasm:src/module.ts provides.
weft_binary(
    name = "weft.wasm",
    features = ["-single_file"],
    linkopts = [
        "--no-entry",
        # For generated kernels.
        "-sALLOW_TABLE_GROWTH",
        # Linking with -Oz would also choose a slower memcpy.
        "-sBINARYEN_EXTRA_PASSES=-Oz",
    ],
    target_compatible_with = _WASM,
    visibility = ["//wasm:__pkg__"],
    deps = [
        ":bridge",
        ":generator_rows",
        ":rows",
    ],
)

filegroup(
    name = "generated_files",
    srcs = glob(["generated/**"]),
    visibility = ["//tests/tools/api:__pkg__"],
)
