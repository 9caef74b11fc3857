"""libFuzzer programs, in the same configuration as everything else.

Only the parsers are compiled again, with coverage and AddressSanitizer. Their objects come first in
the link, so the plain ones are passed over, and the rest of weft is linked as it was built.
"""

load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/build:defs.bzl", "weft_library")
load("//tools/build/precompiled:defs.bzl", "without_precompiled")

_INSTRUMENTED_PACKAGES = ("io/", "system/", "tests/fuzz/")
_COPTS = ["-fsanitize=fuzzer-no-link,address", "-O1", "-gline-tables-only", "-UNDEBUG"]

# A program cannot have both ThreadSanitizer and AddressSanitizer.
_UNLESS_TSAN = select({
    Label(":tsan"): ["@platforms//:incompatible"],
    "//conditions:default": [],
})

_ObjectsInfo = provider("Instrumented objects, of a library and what it needs.", fields = ["files"])

# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
def _instrument_impl(target, ctx):
    if not (ctx.label.package + "/").startswith(_INSTRUMENTED_PACKAGES):
        return [_ObjectsInfo(files = depset())]
    toolchain = ctx.attr._toolchain[cc_common.CcToolchainInfo]
    deps = ctx.rule.attr.deps + ctx.rule.attr.implementation_deps
    _, outputs = cc_common.compile(
        name = ctx.label.name + "_instrumented",
        actions = ctx.actions,
        cc_toolchain = toolchain,
        compilation_contexts = [dep[CcInfo].compilation_context for dep in [target] + deps],
        feature_configuration = cc_common.configure_features(
            ctx = ctx,
            cc_toolchain = toolchain,
            requested_features = ctx.features,
            unsupported_features = ["layering_check", "module_maps"],
        ),
        srcs = ctx.rule.files.srcs,
        user_compile_flags = without_precompiled(ctx.rule.attr.copts) + _COPTS,
    )
    files = depset(outputs.pic_objects, transitive = [dep[_ObjectsInfo].files for dep in deps])
    return [_ObjectsInfo(files = files)]

_instrument = aspect(
    implementation = _instrument_impl,
    attr_aspects = ["deps", "implementation_deps"],
    attrs = {"_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain")},
    fragments = ["cpp"],
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)

_instrumented_objects = rule(
    implementation = lambda ctx: DefaultInfo(files = ctx.attr.library[_ObjectsInfo].files),
    attrs = {"library": attr.label(aspects = [_instrument])},
)

def weft_fuzzer(name, **kwargs):
    """A libFuzzer program. `kwargs` describe the library that defines LLVMFuzzerTestOneInput."""
    weft_library(name = name + "_target", target_compatible_with = _UNLESS_TSAN, **kwargs)
    _instrumented_objects(name = name + "_objects", library = name + "_target")
    cc_binary(
        name = name,
        srcs = [name + "_objects"],
        linkopts = ["-fsanitize=fuzzer,address", "-fsanitize-link-c++-runtime"],
        deps = [name + "_target"],
    )
