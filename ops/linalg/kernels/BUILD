load("//tools/build:defs.bzl", "OPTIMIZED_COPTS", "weft_library")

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
    copts = OPTIMIZED_COPTS,
    implementation_deps = ["//third_party:eigen"],
    local_defines = [
        # A namespace of its own keeps this copy's symbols and cache sizes apart from those of a
        # program that uses Eigen too, perhaps another version or with other vector flags.
        "Eigen=WeftEigen",
        "EIGEN_NO_DEBUG",
        # For the one use in `svd`.
        "EIGEN_NO_DEPRECATED_WARNING",
    ],
    visibility = ["//ops/linalg:__pkg__"],
)
