load("//tools/build:defs.bzl", "by_platform", "weft_library")

# The only code that sees LAPACK, or in WebAssembly Eigen.
weft_library(
    name = "kernels",
    srcs = by_platform(
        default = [
            "lapack.cc",
            "openblas.cc",
        ],
        wasm = ["eigen.cc"],
    ),
    hdrs = [
        "kernels.h",
        "lapack.h",
    ],
    # Also in a user's debug build. WebAssembly favours size.
    copts = by_platform(default = ["-O2"]),
    implementation_deps = by_platform(
        default = [
            "//array/base",
            "//third_party:openblas",
        ],
        wasm = ["//third_party:eigen"],
    ),
    linkopts = by_platform(default = ["-ldl"]),
    local_defines = by_platform(wasm = [
        # A namespace of its own keeps this copy's symbols and cache sizes apart from those of a
        # program that uses Eigen too, perhaps another version or with other vector flags.
        "Eigen=WeftEigen",
        "EIGEN_NO_DEBUG",
        # For the one use in `svd`.
        "EIGEN_NO_DEPRECATED_WARNING",
    ]),
    precompiled = False,
    visibility = ["//ops/linalg:__pkg__"],
)
