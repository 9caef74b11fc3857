"""The macros that declare weft's targets. They carry every flag that weft needs but C++20."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//tools/build/precompiled:defs.bzl", "precompile", "using")
load("//tools/wasm:defs.bzl", "wasm_test")
load(":python.bzl", _weft_py_binary = "weft_py_binary", _weft_py_test = "weft_py_test")

weft_py_binary = _weft_py_binary
weft_py_test = _weft_py_test

_IN_ANOTHER_PROJECT = bool(Label(":BUILD").workspace_name)

# Another project's -Werror is for its own code. A later compiler may warn of more in weft's.
_WARNINGS = ["-Wno-error"] if _IN_ANOTHER_PROJECT else ["-Wall", "-Wextra"]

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

# Tests spend their time in the library, so optimising them would only double the time to compile.
_TEST_COPTS = ["-O0", "-U_FORTIFY_SOURCE"]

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

def _copts(kind):
    return _COPTS + (_TEST_COPTS if kind == "test" else _size_copts())

def _kind(srcs):
    """Names the precompiled header that suits these sources."""
    if type(srcs) == "list" and any([src.endswith("_test.cc") for src in srcs]):
        return "test"
    return "standard" if native.package_name().startswith(("array", "system")) else "array"

def precompiled_header(name, deps):
    """The header for one kind of source, compiled with that kind's flags."""
    precompile(name = name, copts = _copts(name), deps = deps)

def weft_library(name, srcs = [], copts = None, **kwargs):
    """A cc_library whose headers are included as "weft/<path from the root>".

    Args:
      name: The target's name.
      srcs: If one is named `*_test.cc`, they are not optimised unless `copts` says so.
      copts: Flags of its own. It then does without a precompiled header, which they may not suit.
      **kwargs: As for cc_library.
    """
    kind = _kind(srcs)
    if srcs and copts == None and not _IN_ANOTHER_PROJECT:
        kwargs |= using(kind, kwargs.get("implementation_deps", []))
        copts = kwargs.pop("copts")
    cc_library(
        name = name,
        srcs = srcs,
        copts = _copts(kind) + (copts or []),
        include_prefix = "weft/{}".format(native.package_name()).rstrip("/"),
        linkstatic = True,
        **kwargs
    )

def weft_kernels(name, copts = [], deps = [], **kwargs):
    """A weft_library of Highway foreach_target code, optimised in every compilation mode.

    Sources define HWY_TARGET_INCLUDE as their path from the root; `*-inl.h` files go in `hdrs`.
    """
    weft_library(name = name, copts = _KERNEL_COPTS + copts, deps = _with_highway(deps), **kwargs)

def _program_code(name, srcs, deps, copts, **kwargs):
    """Returns the `deps` of a program. Its sources go in a library, which can precompile headers."""
    if not srcs:
        return deps
    weft_library(name = name + "_code", srcs = srcs, copts = copts, deps = deps, alwayslink = True, **kwargs)
    return [name + "_code"]

def weft_binary(name, srcs = [], deps = [], copts = None, **kwargs):
    """A cc_binary with weft's flags."""
    shared = {key: kwargs[key] for key in ["tags", "testonly"] if key in kwargs}
    cc_binary(name = name, deps = _program_code(name, srcs, deps, copts, **shared), **kwargs)

def weft_test(name, srcs = [], deps = [], copts = None, kernels = False, linkopts = [], tags = [], **kwargs):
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
    if kernels:
        copts, deps = _KERNEL_COPTS, _with_highway(deps)
    cc_test(
        name = name,
        # Binaryen would take longer than the test.
        linkopts = by_platform(wasm = ["-O1"]) + linkopts,
        linkstatic = True,
        tags = tags + ["c++"],
        deps = _program_code(name, srcs, deps, copts, testonly = True),
        **kwargs
    )
