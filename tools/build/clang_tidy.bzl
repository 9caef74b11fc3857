"""clang-tidy as build actions, one for each source, so that Bazel caches the clean results."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("//tools/build/precompiled:defs.bzl", "without_precompiled")

# Findings name files from the root rather than by their path in the sandbox.
_COMMAND = 'set -o pipefail; "${@:2}" | sed "s|$PWD/||" && touch "$1"'

_FLAGS = [
    # Warnings are the compiler's job.
    "-w",
    # Kernel files are the same code for every Highway target, so one stands for all.
    "-DHWY_COMPILE_ONLY_STATIC",
    # The same for every source, as the precompiled header requires.
    "-O0",
    "-U_FORTIFY_SOURCE",
]

_TOOLCHAIN = {"_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain")}

# buildifier: disable=native-cc-common
def _compile_flags(ctx, context, copts = [], defines = []):
    toolchain = ctx.attr._toolchain[cc_common.CcToolchainInfo]
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        unsupported_features = ["layering_check", "module_maps"],
    )
    options = ctx.fragments.cpp

    # Bazel's own headers are not ours to lint.
    quoted = context.quote_includes.to_list()
    foreign = [directory for directory in quoted if directory.endswith("bazel_tools")]
    variables = cc_common.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = features,
        include_directories = context.includes,
        preprocessor_defines = depset(defines, transitive = [context.defines]),
        quote_include_directories = depset([path for path in quoted if path not in foreign]),
        system_include_directories = depset(foreign, transitive = [context.system_includes]),
        user_compile_flags = options.copts + options.cxxopts + copts,
    )
    flags = cc_common.get_memory_inefficient_command_line(
        action_name = ACTION_NAMES.cpp_compile,
        feature_configuration = features,
        variables = variables,
    )

    # The compiler's standard library, but clang-tidy's own intrinsics headers. C++ headers come
    # first because they wrap those of C.
    return flags + _FLAGS + ["-nostdlibinc"] + [
        ("-isystem" if "/c++" in directory else "-idirafter") + directory
        for directory in toolchain.built_in_include_directories
        if "/lib/clang/" not in directory
    ]

# buildifier: disable=native-cc-common
def _clang_tidy_header_impl(ctx):
    flags = _compile_flags(ctx, cc_common.create_compilation_context())
    flags += ["-xc++-header", "-fpch-instantiate-templates", "-c", "-"]
    header = ctx.actions.declare_file(ctx.label.name + ".pch")

    # Given as a path, the source would have to be in the same sandbox for every use.
    ctx.actions.run_shell(
        arguments = [ctx.file.src.path, ctx.file._clang.path, "-o", header.path] + flags,
        command = '"$(realpath "$2")" "${@:3}" <"$1"',
        inputs = [ctx.file.src],
        mnemonic = "ClangTidyHeader",
        outputs = [header],
        tools = [ctx.file._clang],
    )
    return DefaultInfo(files = depset([header]))

clang_tidy_header = rule(
    implementation = _clang_tidy_header_impl,
    doc = "Precompiles a header for clang-tidy, which is of another version than the compiler.",
    attrs = _TOOLCHAIN | {
        "src": attr.label(allow_single_file = True),
        "_clang": attr.label(default = "@weft_lint//:clang-22", allow_single_file = True),
    },
    fragments = ["cpp"],
)

# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
def _clang_tidy_impl(target, ctx):
    deps = ctx.rule.attr.deps + getattr(ctx.rule.attr, "implementation_deps", [])
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [dep[CcInfo].compilation_context for dep in [target] + deps],
    )
    defines = [
        ctx.tokenize(ctx.expand_location(define, ctx.rule.attr.data))[0]
        for define in ctx.rule.attr.local_defines
    ]
    flags = _compile_flags(ctx, context, without_precompiled(ctx.rule.attr.copts), defines)
    if "-include-pch" in ctx.rule.attr.copts:
        flags += ["-include-pch", ctx.file._header.path]
    stamps = []
    for source in ctx.rule.files.srcs:
        if source.extension != "cc" or not source.is_source:
            continue
        stamp = ctx.actions.declare_file("_tidy/{}/{}.ok".format(ctx.label.name, source.path))
        ctx.actions.run_shell(
            arguments = [stamp.path, ctx.file._tool.path, "--quiet", source.path, "--"] + flags,
            command = _COMMAND,
            inputs = depset([source, ctx.file._config, ctx.file._header], transitive = [context.headers]),
            mnemonic = "ClangTidy",
            outputs = [stamp],
            progress_message = "Linting " + source.path,
            tools = [ctx.file._tool],
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = stamps)]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    doc = "Lints a C++ target's sources, and the headers of weft that they include.",
    attrs = _TOOLCHAIN | {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_header": attr.label(default = "//tools/build/precompiled:for_clang_tidy", allow_single_file = True),
        "_tool": attr.label(default = "@weft_lint//:clang-tidy", allow_single_file = True),
    },
    fragments = ["cpp"],
)
