"""The macros that declare weft's targets. They carry every flag that weft needs but C++20."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//tools/build/precompiled:defs.bzl", "precompile", "with_precompiled")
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
_OPTIMIZED_COPTS = ["-O3"] + select({Label(":debug"): ["-g1"], "//conditions:default": []})

# Every Highway target compiles a kernel file once more, so x86 gets three: SSE4, which these
# flags make the baseline, and AVX2 and AVX-512, which are chosen at run time.
_KERNEL_COPTS = select({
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
    """A page downloads all of weft, so there only what runs per element or per call favours speed."""
    computes = native.package_name().startswith(("array", "ops/linalg/kernels", "wasm/bridge"))
    plans = native.package_name().startswith(("array/schedule", "array/cpu/codegen", "array/prim", "array/print"))
    plans = plans or native.package_name() in ("array", "array/cpu")
    return by_platform(wasm = ["-Os" if computes and not plans else "-Oz"])

def _with(deps, label):
    """Returns `deps` with `label` in it once."""
    return [dep for dep in deps if native.package_relative_label(dep) != label] + [label]

def _as_kernels(copts = [], deps = [], **kwargs):
    """Returns the attributes, changed for Highway foreach_target code."""
    deps = _with(deps, Label("//third_party:highway"))

    # Unrolling would add more to a page's download than it gains, except in products.
    rolled = by_platform(wasm = [] if native.package_name().endswith("gemm") else ["-fno-unroll-loops"])
    return dict(kwargs, copts = _KERNEL_COPTS + rolled + copts, deps = deps, optimized = True, precompiled = False)

def _copts(kind):
    own = {"optimized": _OPTIMIZED_COPTS, "test": _TEST_COPTS}
    return _COPTS + own.get(kind, _size_copts())

def _kind(srcs, optimized):
    """Decides the flags of these sources, and names their precompiled header."""
    if optimized:
        return "optimized"
    if type(srcs) == "list" and any([src.endswith("_test.cc") for src in srcs]):
        return "test"
    return "standard" if native.package_name().startswith(("array", "system")) else "array"

def precompiled_header(name, src, deps):
    """The header for one kind of source, compiled with that kind's flags."""
    precompile(name = name, src = src, copts = _copts(name), deps = deps)

def weft_library(name, srcs = [], copts = [], optimized = False, precompiled = True, **kwargs):
    """A cc_library whose headers are included as "weft/<path from the root>".

    Args:
      name: The target's name.
      srcs: If one is named `*_test.cc`, they are not optimised.
      copts: Flags of its own.
      optimized: True for code that runs per element, which gets -O3 in every compilation mode.
      precompiled: False if `copts` change the language or the target, as a precompiled header
        cannot follow them.
      **kwargs: As for cc_library.
    """
    kind = _kind(srcs, optimized)
    kwargs["copts"] = _copts(kind) + copts
    cc_library(
        name = name,
        srcs = srcs,
        include_prefix = "weft/{}".format(native.package_name()).rstrip("/"),
        linkstatic = True,
        **(with_precompiled(kind, kwargs) if srcs and precompiled and not _IN_ANOTHER_PROJECT else kwargs)
    )

def weft_kernels(name, **kwargs):
    """A weft_library of Highway foreach_target code, optimised in every compilation mode.

    Sources define HWY_TARGET_INCLUDE as their path from the root; `*-inl.h` files go in `hdrs`.
    """
    weft_library(name = name, **_as_kernels(**kwargs))

def _program(program_rule, name, srcs = [], deps = [], **kwargs):
    """Its sources go in a library, the only rule that can be given a precompiled header."""
    own = {key: kwargs.pop(key) for key in ["copts", "local_defines", "optimized", "precompiled"] if key in kwargs}
    shared = {key: kwargs[key] for key in ["features", "tags", "testonly"] if key in kwargs}
    if srcs:
        weft_library(name = name + "_code", srcs = srcs, deps = deps, alwayslink = True, **(own | shared))
    program_rule(name = name, deps = [name + "_code"] if srcs else deps, **kwargs)

def weft_binary(name, **kwargs):
    """A cc_binary, whose sources are compiled as those of a weft_library."""
    _program(cc_binary, name, **kwargs)

def weft_test(name, deps = [], kernels = False, on_wasm = False, tags = [], **kwargs):
    """A cc_test with GoogleTest, GoogleMock and their main.

    Args:
      name: The target's name.
      deps: Besides GoogleTest.
      kernels: True if it holds Highway foreach_target code.
      on_wasm: Whether to declare `<name>_on_wasm`, which runs it under Node, except for the cases
        whose names end in "Thread".
      tags: As for any test.
      **kwargs: As for weft_binary.
    """
    if on_wasm:
        wasm_test(
            name = name + "_on_wasm",
            args = ["--gtest_filter=-*Thread"],
            tags = ["manual", "wasm"],
            test = name,
        )
    kwargs["deps"] = _with(deps, Label("//third_party:gtest"))
    _program(
        cc_test,
        name,
        testonly = True,
        # Binaryen would take longer than the test.
        linkopts = by_platform(wasm = ["-O1"]),
        linkstatic = True,
        tags = tags + ["c++"],
        **(_as_kernels(**kwargs) if kernels else kwargs)
    )
