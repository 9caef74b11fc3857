load("//tools/build:defs.bzl", "weft_binary")

weft_binary(
    name = "driver",
    testonly = True,
    srcs = ["driver.cc"],
    deps = [
        "//io:npy",
        "//io:text",
    ],
)
