"""Gives a test the headers of libraries as data."""

# buildifier: disable=native-cc-info
def _headers(ctx):
    contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps]
    files = depset(transitive = [context.headers for context in contexts]).to_list()
    ours = [file for file in files if file.is_source and not file.owner.workspace_name]
    return DefaultInfo(files = depset(ours))

# buildifier: disable=native-cc-info
headers = rule(
    doc = "The headers of this repository that a user of `deps` can include.",
    implementation = _headers,
    attrs = {"deps": attr.label_list(providers = [CcInfo])},
)
