load("//tools/build:defs.bzl", "weft_py_test", "weft_test")
load(":linked_libraries.bzl", "linked_libraries")

weft_test(
    name = "logic_test",
    srcs = ["logic_test.cc"],
    deps = [
        "//array",
        "//ops/logic",
        "//tests/support:matchers",
    ],
)

linked_libraries(
    name = "linked_by_logic",
    library = "//ops/logic",
)

linked_libraries(
    name = "linked_by_reduce",
    library = "//ops/math:reduce",
)

weft_py_test(
    name = "link_test",
    size = "small",
    srcs = ["link_test.py"],
    data = [
        ":linked_by_logic",
        ":linked_by_reduce",
    ],
)
