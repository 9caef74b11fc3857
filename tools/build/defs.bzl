"""The macros that declare weft's targets. They carry every flag that weft needs but C++20."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//tools/wasm:defs.bzl", "wasm_test")
load(":python.bzl", _weft_py_binary = "weft_py_binary", _weft_py_test = "weft_py_test")

weft_py_binary = _weft_py_binary
weft_py_test = _weft_py_test

# Another project's -Werror is for its own code. A later compiler may warn of more in weft's.
_WARNINGS = ["-Wno-error"] if Label(":BUILD").workspace_name else ["-Wall", "-Wextra"]

# With contraction off, results do not depend on where a compiler chooses to fuse a multiply-add.
_COPTS = _WARNINGS + ["-ffp-contract=off"]

# For code that runs per element, which a user's debug build must not slow down. Full debug
# information would only make it slow to compile.
OPTIMIZED_COPTS = ["-O3"] + select({Label(":debug"): ["-g1"], "//conditions:default": []})

# Every Highway target compiles a kernel file once more, so x86 gets three: SSE4, which these
# flags make the baseline, and AVX2 and AVX-512, which are chosen at run time.
_KERNEL_COPTS = OPTIMIZED_COPTS + select({
    Label(":x86_64"): [
        "-msse4.2",
        "-maes",
        "-mpclmul",
        "-DHWY_DISABLED_TARGETS=~(HWY_SSE4|HWY_AVX2|HWY_AVX3)",
    ],
    "//conditions:default": [],
})

def by_platform(default = [], wasm = []):
    """One list or the other, for an attribute."""
    return select({Label("//tools/wasm"): wasm, "//conditions:default": default})

def _size_copts():
    """A page downloads all of weft, so there only the code that runs per element favours speed."""
    computes = native.package_name().startswith(("array", "ops/linalg/kernels"))
    return by_platform(wasm = ["-Os" if computes else "-Oz"])

def _with(deps, label):
    """Returns `deps` with `label` in it once."""
    return [dep for dep in deps if native.package_relative_label(dep) != label] + [label]

def _with_highway(deps):
    return _with(deps, Label("//third_party:highway"))

def weft_library(name, copts = [], **kwargs):
    """A cc_library whose headers are included as "weft/<path from the root>"."""
    cc_library(
        name = name,
        copts = _COPTS + _size_copts() + copts,
        include_prefix = "weft/{}".format(native.package_name()).rstrip("/"),
        linkstatic = True,
        **kwargs
    )

def weft_kernels(name, copts = [], deps = [], **kwargs):
    """A weft_library of Highway foreach_target code, optimised in every compilation mode.

    Sources define HWY_TARGET_INCLUDE as their path from the root; `*-inl.h` files go in `hdrs`.
    """
    weft_library(name = name, copts = _KERNEL_COPTS + copts, deps = _with_highway(deps), **kwargs)

def weft_binary(name, copts = [], **kwargs):
    """A cc_binary with weft's flags."""
    cc_binary(name = name, copts = _COPTS + copts, **kwargs)

def weft_test(name, copts = [], deps = [], kernels = False, linkopts = [], tags = [], **kwargs):
    """A cc_test with GoogleTest, GoogleMock and their main; `kernels` is as in weft_kernels.

    The manual `<name>_on_wasm` runs it under Node, except for the cases whose names end in "Thread".
    """
    wasm_test(
        name = name + "_on_wasm",
        args = ["--gtest_filter=-*Thread"],
        tags = ["manual"],
        test = name,
        visibility = [Label("//:internal")],
    )
    deps = _with(deps, Label("//third_party:gtest"))
    cc_test(
        name = name,
        copts = _COPTS + (_KERNEL_COPTS if kernels else []) + copts,
        # Binaryen would take longer than the test.
        linkopts = by_platform(wasm = ["-O1"]) + linkopts,
        linkstatic = True,
        tags = tags + ["c++"],
        deps = _with_highway(deps) if kernels else deps,
        **kwargs
    )
