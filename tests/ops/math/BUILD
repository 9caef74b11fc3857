load("//tools/build:defs.bzl", "weft_library", "weft_test")

weft_test(
    name = "elementwise_and_reduce_test",
    size = "small",
    srcs = ["elementwise_and_reduce_test.cc"],
    deps = [
        "//ops/math:arithmetic",
        "//ops/math:covariance",
        "//ops/math:cumulative",
        "//ops/math:exponential",
        "//ops/math:piecewise",
        "//ops/math:promotion",
        "//ops/math:quantile",
        "//ops/math:reduce",
        "//ops/math:statistics",
        "//tests/support:data",
        "//tests/support:matchers",
    ],
)

# A process keeps to one instruction set, so each has a test of its own, all from one compilation.
# WEFT_SIMD is only a ceiling: a processor without that set runs its widest.
weft_library(
    name = "validation_sets",
    testonly = True,
    srcs = ["validation_sets_test.cc"],
    deps = [
        "//array/cpu/runtime",
        "//ops/math:arithmetic",
        "//ops/math:exponential",
        "//ops/math:trigonometric",
        "//tests/support:data",
        "//third_party:gtest",
    ],
    alwayslink = True,
)

[
    weft_test(
        name = "validation_sets_{}_test".format(target),
        size = "small",
        env = {"WEFT_SIMD": target},
        deps = [":validation_sets"],
    )
    for target in [
        "sse4",
        "avx2",
        "avx512",
    ]
]

weft_test(
    name = "products_and_samples_test",
    size = "small",
    srcs = ["products_and_samples_test.cc"],
    deps = [
        "//ops/math:calculus",
        "//ops/math:convolve",
        "//ops/math:einsum",
        "//ops/math:histogram",
        "//ops/math:norm",
        "//ops/math:products",
        "//ops/math:search",
        "//tests/support:matchers",
    ],
)
