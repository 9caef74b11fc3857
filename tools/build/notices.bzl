"""A repository rule that gathers the licences of pinned packages."""

load(":conda.bzl", "CACHE_VARIABLES", "install_group")

_HEADING = """\
================================================================================
{name} {version}
Licence: {license}
Source: {home}
================================================================================
"""

def _notice(ctx, prefix, package):
    (info,) = [path for path in prefix.get_child("licences").readdir() if path.basename.rsplit("-", 2)[0] == package]
    record = json.decode(ctx.read(prefix.get_child("conda-meta", info.basename + ".json")))
    files = sorted(ctx.execute(["find", info.get_child("licenses"), "-type", "f"]).stdout.splitlines())
    files += [prefix.get_child(file) for file in record["files"] if file.startswith("share/licenses/")]
    if not files:
        fail("{} has no licence file".format(package))
    home = json.decode(ctx.read(info.get_child("about.json")))["home"]
    heading = _HEADING.format(name = package, version = record["version"], license = record["license"], home = home)
    return "\n".join([heading] + [ctx.read(file) for file in files])

def _notices_impl(ctx):
    notices = []
    for pins, packages in ctx.attr.packages.items():
        prefix = install_group(ctx, pins)
        notices += [_notice(ctx, prefix, package) for package in packages.split(" ")]
    ctx.file("NOTICES", "\n".join(notices), executable = False, legacy_utf8 = False)
    ctx.file("BUILD", 'exports_files(["NOTICES"])\n')

notices = repository_rule(
    implementation = _notices_impl,
    doc = "`:NOTICES`, a text with the licence of each package and the home of its source.",
    attrs = {
        "packages": attr.label_keyed_string_dict(doc = "For each file of pins, names with spaces between."),
    },
    environ = CACHE_VARIABLES,
)
