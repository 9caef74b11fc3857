load("//tools/build:defs.bzl", "weft_test")

weft_test(
    name = "row_test",
    size = "small",
    srcs = ["row_test.cc"],
    deps = [
        "//array",
        "//ops/registry:table",
    ],
)

weft_test(
    name = "opaque_test",
    size = "small",
    srcs = ["opaque_test.cc"],
    deps = [
        "//array",
        "//array:prim",
        "//ops/registry",
        "//ops/registry:table",
    ],
)
