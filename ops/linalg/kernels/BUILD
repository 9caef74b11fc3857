load("//tools/build:defs.bzl", "by_platform", "weft_library")

# The only code that sees Eigen. It is slow to compile, so it depends on nothing else in weft.
weft_library(
    name = "kernels",
    srcs = [
        "orthogonal.cc",
        "triangular.cc",
    ],
    hdrs = [
        "eigen.h",
        "kernels.h",
    ],
    # Also in a user's debug build. WebAssembly favours size.
    copts = by_platform(default = ["-O2"]),
    implementation_deps = ["//third_party:eigen"],
    local_defines = [
        # A namespace of its own keeps this copy's symbols and cache sizes apart from those of a
        # program that uses Eigen too, perhaps another version or with other vector flags.
        "Eigen=WeftEigen",
        "EIGEN_NO_DEBUG",
        # For the one use in `svd`.
        "EIGEN_NO_DEPRECATED_WARNING",
    ],
    precompiled = False,
    visibility = ["//ops/linalg:__pkg__"],
)
