"""The repository that holds the Emscripten toolchain."""

load("//tools/build:conda.bzl", "CACHE_VARIABLES", "install_group")
load(":config.bzl", "LINK_FLAGS", "TARGET_FLAGS")

_TOOL = """\
#!/bin/sh
export PATH='{prefix}/bin':$PATH EM_BINARYEN_ROOT='{binaryen}' EM_FROZEN_CACHE=${{EM_FROZEN_CACHE-1}}
exec {tool} "$@"
"""

# em++ is a Python program, whose start would add a quarter to the time of a typical source.
_DRIVER = """\
#!/bin/sh
case " $* " in *" -c "*) exec '{prefix}/bin/clang++' {flags} "$@" ;; esac
exec "${{0%/*}}/em++" "$@"
"""

_BUILD = """\
load("{config}", "emscripten_config")

emscripten_config(name = "config", prefix = "{prefix}")

filegroup(name = "tools", srcs = ["driver", "em++", "emstrip", "llvm-ar"])

cc_toolchain(
    name = "toolchain",
    all_files = ":tools",
    ar_files = ":tools",
    compiler_files = ":tools",
    dwp_files = ":tools",
    linker_files = ":tools",
    objcopy_files = ":tools",
    strip_files = ":tools",
    supports_param_files = False,
    toolchain_config = ":config",
    visibility = ["//visibility:public"],
)
"""

def _run(ctx, arguments):
    result = ctx.execute(["./em++"] + arguments, environment = {"EM_FROZEN_CACHE": "0"}, timeout = 3600)
    if result.return_code != 0:
        fail(result.stderr)
    return result.stdout.strip()

def _emscripten_impl(ctx):
    prefix = install_group(ctx, ctx.attr.pins)
    binaryen = install_group(ctx, ctx.attr.binaryen_pins)
    for tool in ["em++", "emstrip", "llvm-ar"]:
        ctx.file(tool, _TOOL.format(prefix = prefix, binaryen = binaryen, tool = tool))
    ctx.file("BUILD", _BUILD.format(config = Label(":config.bzl"), prefix = prefix))

    # Emscripten builds a system library when a link first needs it, and keeps it in the prefix,
    # which actions cannot write. So link one program and one module now.
    ctx.report_progress("Building Emscripten's system libraries")
    ctx.file("probe/empty.cc", "int main() {}\n")
    for output in [["-o", "probe/program.js"], ["-o", "probe/module.wasm", "--no-entry"]]:
        _run(ctx, ["probe/empty.cc"] + output + LINK_FLAGS)
    ctx.file("driver", _DRIVER.format(prefix = prefix, flags = _run(ctx, ["--cflags"] + TARGET_FLAGS)))

emscripten = repository_rule(
    implementation = _emscripten_impl,
    doc = "`:toolchain`, a cc_toolchain for wasm32 with SIMD and exceptions, and without threads.",
    attrs = {
        "binaryen_pins": attr.label(default = "//third_party/packages:binaryen.txt"),
        "pins": attr.label(default = "//third_party/packages:emscripten.txt"),
    },
    environ = CACHE_VARIABLES,
)
