load("//tools/build:defs.bzl", "by_platform", "weft_library", "weft_test")

# The symbol of weft::detail::cpu::allocate.
_ALLOCATE = "_ZN4weft6detail3cpu8allocateEl"

# Natively, every array ends at a guard page. In WebAssembly, generated modules can be loaded.
weft_library(
    name = "platform",
    testonly = True,
    srcs = ["platform.cc"],
    linkopts = by_platform(
        default = ["-Wl,--wrap=" + _ALLOCATE],
        wasm = [
            "-sALLOW_TABLE_GROWTH",
            "-sDEFAULT_LIBRARY_FUNCS_TO_INCLUDE='$$addFunction,$$removeFunction'",
        ],
    ),
    local_defines = ['ALLOCATE=\\"{}\\"'.format(_ALLOCATE)],
    deps = [
        "//array/ir",
        "//system/os",
    ],
    alwayslink = True,
)

weft_library(
    name = "random_program",
    testonly = True,
    srcs = ["random_program.cc"],
    hdrs = ["random_program.h"],
    deps = [
        "//array",
        "//array:prim",
        "//graph:control",
    ],
)

weft_test(
    name = "random_test",
    srcs = ["random_test.cc"],
    on_wasm = True,
    deps = [
        ":platform",
        ":random_program",
        "//array",
        "//array:prim",
        "//array/cpu/codegen",
        "//graph:jit",
        "//tests/support:matchers",
    ],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "random_test_on_avx2",
    srcs = [":random_test"],
    env = {"WEFT_SIMD": "avx2"},
)

weft_test(
    name = "lifecycle_test",
    srcs = ["lifecycle_test.cc"],
    deps = [
        "//:weft",
        "//array/cpu/codegen",
        "//array/cpu/codegen/ir",
        "//tests/support:matchers",
    ],
)
