"""Gives a test the headers of libraries as data."""

def _headers(ctx):
    reachable = depset(transitive = [dep[CcInfo].compilation_context.headers for dep in ctx.attr.deps])
    ours = [file for file in reachable.to_list() if file.is_source and not file.owner.workspace_name]
    return DefaultInfo(files = depset(ours))

headers = rule(
    doc = "The headers of this repository that a user of `deps` can include.",
    implementation = _headers,
    attrs = {"deps": attr.label_list(providers = [CcInfo])},
)
