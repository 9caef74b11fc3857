"""The archive for builds that do not use Bazel."""

# Text files, and their paths in the archive.
_FILES = {
    ":weft-config-version.cmake": "lib/cmake/weft/weft-config-version.cmake",
    ":weft-config.cmake": "lib/cmake/weft/weft-config.cmake",
    ":weft.pc": "lib/pkgconfig/weft.pc",
    "@weft_dlpack//:include/dlpack/dlpack.h": "include/dlpack/dlpack.h",
    "@weft_native_notices//:NOTICES": "NOTICES",
}

def _linker_inputs(targets):
    # buildifier: disable=native-cc-info
    inputs = [target[CcInfo].linking_context.linker_inputs for target in targets]
    return depset(transitive = inputs).to_list()

def _archives(linker_inputs):
    return [library.pic_static_library for input in linker_inputs for library in input.libraries]

# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
def _distribution_impl(ctx):
    toolchain = ctx.attr._toolchain[cc_common.CcToolchainInfo]
    everything = _linker_inputs(ctx.attr._libraries + [ctx.attr._command])
    in_library = _archives(_linker_inputs(ctx.attr._libraries))
    in_command = [archive for archive in _archives(everything) if archive not in in_library]
    headers = depset(transitive = [
        library[CcInfo].compilation_context.headers
        for library in ctx.attr._libraries
    ])
    roots = [
        header.short_path
        for library in ctx.attr._libraries
        for header in library[CcInfo].compilation_context.direct_public_headers
        if header.is_source
    ]

    arguments = ctx.actions.args()
    arguments.add("--output", ctx.outputs.out)
    arguments.add("--compiler", toolchain.compiler_executable)
    arguments.add_all("--library", in_library)
    arguments.add_all("--command", in_command)
    for input in everything:
        arguments.add_all(input.user_link_flags, format_each = "--link-flag=%s")
    arguments.add_all("--headers", roots)
    for file, path in ctx.attr._files.items():
        arguments.add_all("--file", [file.files.to_list()[0], path])
    ctx.actions.run(
        arguments = [arguments],
        executable = ctx.executable._pack,
        inputs = depset(in_library + in_command + ctx.files._files, transitive = [headers]),
        mnemonic = "Pack",
        outputs = [ctx.outputs.out],
        use_default_shell_env = True,
    )

distribution = rule(
    implementation = _distribution_impl,
    doc = "The headers, libweft.so with the libraries that it needs, and the command.",
    attrs = {
        "out": attr.output(),
        "_command": attr.label(default = "//tools/cli:main"),
        "_files": attr.label_keyed_string_dict(default = _FILES, allow_files = True),
        "_libraries": attr.label_list(default = ["//:weft", "//gpu/vulkan", "//io:formatters"]),
        "_pack": attr.label(default = ":pack", executable = True, cfg = "exec"),
        "_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
)
