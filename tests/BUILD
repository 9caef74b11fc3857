# The short sanitizer pass of `.ci/run`.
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

# A verdict on the engine after an edit: its own tests, and every function against NumPy.
test_suite(
    name = "engine",
    tests = [
        ":core",
        "//tests/array:allocation_test",
        "//tests/array:donation_test",
        "//tests/array:far_test",
        "//tests/array:large_work_test",
        "//tests/array:same_bits_test",
        "//tests/array/cpu/codegen:lifecycle_test",
        "//tests/array/cpu/codegen:random_test",
        "//tests/array/cpu/gemm:gemm_test",
        "//tests/array/cpu/math:math_test",
        "//tests/array/layers",
        "//tests/conformance:on_the_cpu",
        "//tests/graph:call_test",
        "//tests/graph:explain_test",
        "//tests/graph:rules_test",
        "//tests/graph:schedule_test",
        "//tests/graph:transforms_test",
    ],
)
