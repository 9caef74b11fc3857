load("//tools/build:defs.bzl", "weft_library")

# Errors, small containers, counted references, locks, the context and the counters.
weft_library(
    name = "base",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = ["//system/os"],
    visibility = [
        "//array:library_code",
    ],
)
