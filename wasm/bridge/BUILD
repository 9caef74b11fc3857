load("//tools/build:defs.bzl", "weft_binary", "weft_library")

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

# The other rows are compiled for size, as those of //ops/registry are.
weft_library(
    name = "rows",
    srcs = glob(
        [
            "generated/*.cc",
            "rows/*.cc",
        ],
        exclude = _HOT_ROWS,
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
        "//ops/generation:random",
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
        ":rows",
    ],
)

filegroup(
    name = "generated_files",
    srcs = glob(["generated/**"]),
    visibility = ["//tests/tools/api:__pkg__"],
)
