"""Precompiled headers, for which Bazel has no rule. They halve the time that most sources take.

They serve only weft's own checkout, where the compiler is known to be Clang. A source must still
include what it uses, because other projects compile it without them.
"""

load("@rules_cc//cc:defs.bzl", "cc_library")

_COPTS = [
    "-xc++-header",
    "-fpch-instantiate-templates",
    "-Xclang=-fno-pch-timestamp",
] + select({
    Label("//tools/wasm"): [],
    # The language options of the layering check, which must match those of the sources.
    "//conditions:default": ["-Xclang=-fno-cxx-modules", "-fmodules-strict-decluse"],
})

# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
def _relocate_impl(ctx):
    (parsed,) = ctx.attr.library[OutputGroupInfo].compilation_outputs.to_list()

    # Clang stores absolute paths, and Bazel refuses a source that then seems to include one. The
    # relative prefix has the same length, so that nothing in the file moves.
    ctx.actions.run_shell(
        arguments = [parsed.path, ctx.outputs.out.path],
        command = "LC_ALL=C sed 's|/proc/self/cwd/|./././././././/|g' $1 >$2",
        inputs = [parsed],
        mnemonic = "Relocate",
        outputs = [ctx.outputs.out],
    )
    read = depset([ctx.file.source], transitive = [ctx.attr.library[CcInfo].compilation_context.headers])
    return CcInfo(compilation_context = cc_common.create_compilation_context(headers = read))

_relocate = rule(
    implementation = _relocate_impl,
    doc = "Writes `out`. As a dependency it brings the files that Clang reads along with that, and no code.",
    attrs = {"library": attr.label(), "out": attr.output(), "source": attr.label(allow_single_file = True)},
)

def precompile(name, src, copts, deps):
    """`<name>.pch`, from `src`. It is a library's "object", to get the flags of the build."""
    cc_library(
        name = name + "_parsed",
        srcs = [src],
        copts = copts + _COPTS,
        # With this feature Clang would compile a module instead.
        features = ["-layering_check"],
        tags = ["manual"],
        deps = deps,
    )
    _relocate(name = name, library = name + "_parsed", out = name + ".pch", source = src, tags = ["manual"])

def with_precompiled(name, attributes):
    """The `attributes` of a cc_library, changed so that it uses `<name>.pch`."""
    label = "//tools/build/precompiled:" + name
    return attributes | {
        "additional_compiler_inputs": [label + ".pch"],
        "copts": attributes["copts"] + ["-include-pch", "$(execpath {}.pch)".format(label)],
        "implementation_deps": attributes.get("implementation_deps", []) + [label],
    }

def without_precompiled(copts):
    """A library's `copts`, for another compiler or other flags than the header was made with."""
    return [copt for copt in copts if copt != "-include-pch" and not copt.endswith(".pch)")]
