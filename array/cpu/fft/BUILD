load("//tools/build:defs.bzl", "weft_kernels")

# Short Fourier transforms, one in each lane of a vector.
weft_kernels(
    name = "fft",
    srcs = [
        "fft.cc",
        "plan.cc",
    ],
    hdrs = [
        "butterflies-inl.h",
        "fft.h",
        "lines-inl.h",
    ],
    implementation_deps = [
        "//array/base",
        "//array/series",
    ],
    visibility = ["//array/cpu/passes:__pkg__"],
)
