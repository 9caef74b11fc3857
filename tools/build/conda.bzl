"""Repository rules that install a group of conda-forge packages on first use."""

_PINS = attr.label(mandatory = True, doc = "The file that pins the group.")
CACHE_VARIABLES = ["HOME", "WEFT_CACHE", "XDG_CACHE_HOME"]

_LIBRARY_BUILD = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "library",
    hdrs = glob(["include/**"]),
    includes = ["include"],
    linkopts = {linkopts},
    visibility = ["//visibility:public"],
)

cc_library(
    name = "headers",
    hdrs = glob(["include/**"]),
    includes = ["include"],
    visibility = ["//visibility:public"],
)

exports_files(glob(["include/**"]))
"""

def install_group(ctx, pins):
    """Installs a group unless the cache has it.

    Args:
      ctx: A repository context.
      pins: The label of the file that pins the group.

    Returns:
      The path of its prefix.
    """
    installer = ctx.path(Label(":install.sh"))
    ctx.watch(pins)
    ctx.report_progress("Installing " + pins.name.rpartition(".")[0])
    result = ctx.execute([installer, ctx.path(pins)], timeout = 3600)
    if result.return_code != 0:
        fail(result.stderr)
    prefix = ctx.path(result.stdout.strip())

    # Installs again if the prefix is deleted.
    ctx.watch(prefix.get_child(".installed"))
    return prefix

def _link(ctx, target, name):
    if not target.exists:
        fail("{} needs {}, which does not exist".format(ctx.name, target))
    ctx.symlink(target, name)

def _conda_library_impl(ctx):
    own_prefix = ctx.getenv("WEFT_PREFIX")
    prefix = ctx.path(own_prefix) if own_prefix else install_group(ctx, ctx.attr.pins)

    # Only this library's headers are linked, so that it cannot shadow a user's copy of another.
    for header in ctx.attr.headers:
        target = prefix.get_child("include", header)
        _link(ctx, target, "include/" + target.basename)

    # Linking in place lets a program run from anywhere, and gives an older compiler the
    # libstdc++ that these libraries were built with.
    linkopts = ["-l" + library for library in ctx.attr.libraries]
    if linkopts or ctx.attr.loaded:
        linkopts = ["'-L{}/lib'".format(prefix), "'-Wl,-rpath,{}/lib'".format(prefix)] + linkopts
    ctx.file("BUILD", _LIBRARY_BUILD.format(linkopts = linkopts))

conda_library = repository_rule(
    implementation = _conda_library_impl,
    doc = "One C++ library, `:library` or its `:headers` alone, from $WEFT_PREFIX if that is set, else from the group.",
    attrs = {
        "headers": attr.string_list(doc = "Files and folders, under include/ in the prefix."),
        "libraries": attr.string_list(doc = "Names to link with -l."),
        "loaded": attr.bool(doc = "Whether programs load it at run time, and need only its folder."),
        "pins": _PINS,
    },
    environ = CACHE_VARIABLES,
)

def _conda_files_impl(ctx):
    prefix = install_group(ctx, ctx.attr.pins)
    targets = [prefix.get_child(path) for path in ctx.attr.files]
    for target in targets:
        _link(ctx, target, target.basename)
    ctx.file("BUILD", "exports_files({})\n".format([target.basename for target in targets]))

conda_files = repository_rule(
    implementation = _conda_files_impl,
    doc = "Programs or data from the group, each a target with the file's base name.",
    attrs = {
        "files": attr.string_list(doc = "Paths in the prefix."),
        "pins": _PINS,
    },
    environ = CACHE_VARIABLES,
)
