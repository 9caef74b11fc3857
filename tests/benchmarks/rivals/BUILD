load("//tools/build:defs.bzl", "weft_binary", "weft_library")

weft_library(
    name = "rival",
    srcs = ["rival.cc"],
    hdrs = ["rival.h"],
    implementation_deps = [
        "//io:npz",
        "//ops/logic:equality",
        "//ops/math:reduce",
        "//tests/benchmarks:timing",
        "//third_party:fmt",
    ],
    deps = ["//array"],
)

# Each gets its best: code for this very processor, and fused multiply-adds. Neither uses threads.
[
    weft_binary(
        name = name,
        srcs = [name + ".cc"],
        copts = [
            "-O3",
            "-march=native",
            "-ffp-contract=fast",
        ],
        precompiled = False,
        tags = [
            "manual",
            "no-cache",
        ],
        visibility = ["//tests/benchmarks:__pkg__"],
        deps = [
            ":rival",
            library,
        ],
    )
    for name, library in {
        "eigen": "//third_party:eigen",
        "xtensor": "@weft_xtensor//:library",
    }.items()
]
