# What CI runs under each sanitizer.
test_suite(
    name = "core",
    tests = [
        "//tests/array:array_test",
        "//tests/array:engine_test",
        "//tests/array:layouts_test",
        "//tests/array/cpu/runtime:runtime_test",
        "//tests/graph:autodiff_test",
        "//tests/graph:jit_test",
        "//tests/graph:stress_test",
    ],
)
