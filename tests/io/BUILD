load("//tests/ops/logic:linked_libraries.bzl", "linked_libraries")
load("//tools/build:defs.bzl", "weft_binary", "weft_library", "weft_py_test", "weft_test")

weft_test(
    name = "summary_test",
    size = "small",
    srcs = ["summary_test.cc"],
    deps = [
        "//array:prim",
        "//array/ir",
        "//array/runtime",
        "//io:formatters",
        "//io:npy",
        "//io:summary",
        "//tests/support:data",
        "//third_party:fmt",
    ],
)

weft_library(
    name = "files",
    testonly = True,
    hdrs = ["files.h"],
    deps = [
        "//io:npy",
        "//io:npz",
        "//third_party:gtest",
    ],
)

weft_test(
    name = "files_test",
    size = "medium",
    srcs = ["files_test.cc"],
    deps = [
        ":files",
        "//io:digest",
        "//io/codec:sha256",
        "//tests/support:data",
        "//tests/support:long_form",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "faults_test",
    size = "small",
    srcs = ["faults_test.cc"],
    # A sandbox has only one user.
    tags = ["no-sandbox"],
    deps = [
        ":files",
        "//array:prim",
    ],
)

weft_binary(
    name = "rewrite",
    testonly = True,
    srcs = ["rewrite.cc"],
    deps = [
        "//io:npy",
        "//io:npz",
    ],
)

weft_py_test(
    name = "numpy_test",
    size = "small",
    srcs = ["numpy_test.py"],
    data = [":rewrite"],
)

weft_test(
    name = "pictures_test",
    size = "small",
    srcs = ["pictures_test.cc"],
    data = [
        "//third_party:font",
        "//third_party:resvg",
    ],
    env = {
        "FONT_UNDER_TEST": "$(rootpath //third_party:font)",
        "RESVG_UNDER_TEST": "$(rootpath //third_party:resvg)",
    },
    deps = [
        ":files",
        "//io:npy",
        "//io:pictures",
        "//io/codec:sha256",
        "//io/picture:plot",
        "//tests/support:data",
        "//third_party:libpng",
    ],
)

weft_binary(
    name = "opaque_driver",
    testonly = True,
    srcs = ["opaque_driver.cc"],
    deps = [
        "//io:npy",
        "//ops/manipulation:join",
    ],
)

weft_py_test(
    name = "opaque_test",
    size = "small",
    srcs = ["opaque_test.py"],
    data = [":opaque_driver"],
)

linked_libraries(
    name = "linked_by_npz",
    library = "//io:npz",
)

linked_libraries(
    name = "linked_by_pictures",
    library = "//io:pictures",
)

weft_py_test(
    name = "link_test",
    size = "small",
    srcs = ["link_test.py"],
    data = [
        ":linked_by_npz",
        ":linked_by_pictures",
    ],
)

weft_test(
    name = "safetensors_test",
    size = "small",
    srcs = ["safetensors_test.cc"],
    deps = [
        "//io:safetensors",
        "//tests/support:matchers",
    ],
)

weft_test(
    name = "image_test",
    size = "small",
    srcs = ["image_test.cc"],
    deps = [
        "//io:image",
        "//io:pictures",
        "//tests/support:matchers",
        "//third_party:libpng",
    ],
)
