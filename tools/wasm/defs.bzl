"""Ways to reach WebAssembly from a build for the host, with no flag to switch."""

_PLATFORMS = "//command_line_option:platforms"

_to_wasm = transition(
    implementation = lambda _settings, _attr: {_PLATFORMS: [str(Label(":platform"))]},
    inputs = [],
    outputs = [_PLATFORMS],
)

for_wasm = rule(
    implementation = lambda ctx: DefaultInfo(files = depset(ctx.files.srcs)),
    doc = "The files of `srcs`, built for WebAssembly.",
    attrs = {"srcs": attr.label_list(cfg = _to_wasm)},
)

def _node_test_impl(ctx):
    files = [ctx.file._node, ctx.files.test[0]]
    launcher = ctx.actions.declare_file(ctx.label.name)
    command = " ".join([file.short_path for file in files])
    ctx.actions.write(launcher, '#!/bin/sh\nexec {} "$@"\n'.format(command), is_executable = True)
    return DefaultInfo(executable = launcher, runfiles = ctx.runfiles(files))

wasm_test = rule(
    implementation = _node_test_impl,
    doc = "Builds the C++ `test` for WebAssembly, and runs it under Node.",
    attrs = {
        "test": attr.label(cfg = _to_wasm),
        "_node": attr.label(default = "@weft_node//:node", allow_single_file = True),
    },
    test = True,
)
