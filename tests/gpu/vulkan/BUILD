load("//tests/gpu/support:defs.bzl", "weft_gpu_test")
load("//tools/build:defs.bzl", "weft_library")

# The symbol of weft::detail::gpu::vulkan::open_loader.
_OPEN_LOADER = "_ZN4weft6detail3gpu6vulkan11open_loaderEv"

weft_library(
    name = "shim",
    testonly = True,
    srcs = ["shim.cc"],
    hdrs = ["shim.h"],
    linkopts = ["-Wl,--wrap=" + _OPEN_LOADER],
    local_defines = ['OPEN_LOADER=\\"{}\\"'.format(_OPEN_LOADER)],
    deps = [
        "//array",
        "//tests/support:matchers",
        "//third_party:gtest",
        "//third_party:vulkan_headers",
    ],
    alwayslink = True,
)

weft_gpu_test(
    name = "driver_test",
    srcs = ["driver_test.cc"],
    tags = ["manual"],
    deps = [
        "//array",
        "//gpu",
        "//gpu/ir",
        "//gpu/runtime",
    ],
)

weft_gpu_test(
    name = "interop_test",
    srcs = ["interop_test.cc"],
    tags = ["manual"],
    deps = [
        "//examples/galaxies:gpu",
        "//ops/math:reduce",
        "//tests/support:matchers",
    ],
)

weft_gpu_test(
    name = "lifetime_test",
    srcs = ["lifetime_test.cc"],
    minimal = False,
    tags = ["manual"],
    deps = [
        ":shim",
        "//array",
        "//gpu",
        "//gpu/runtime",
        "//gpu/vulkan:implementation",
        "//tests/support:matchers",
        "//third_party:vulkan_headers",
    ],
)

weft_gpu_test(
    name = "batching_test",
    srcs = ["batching_test.cc"],
    minimal = False,
    tags = ["manual"],
    deps = [
        ":shim",
        "//array",
        "//graph:autodiff",
        "//graph:control",
        "//graph:jit",
        "//ops/manipulation:take",
        "//ops/math",
        "//tests/support:matchers",
    ],
)
