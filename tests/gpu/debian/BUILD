package(default_testonly = True)

_PROGRAMS = [
    "//tests/gpu/kernels:scan_test_program",
    "//tests/gpu/kernels:scatter_test_program",
    "//tests/gpu/kernels:sort_test_program",
    "//tests/gpu/scalar:device_test_program",
]

# buildifier: disable=native-sh-test
sh_test(
    name = "integers_test",
    srcs = ["on_debians_driver.sh"],
    args = ["$(rootpath {})".format(program) for program in _PROGRAMS],
    data = _PROGRAMS + ["//tools/build:debian.sh"],
    # The driver is the system's. So no result is cached, and no sandbox stops its installation.
    tags = [
        "debian",
        "external",
        "manual",
        "no-sandbox",
    ],
)
