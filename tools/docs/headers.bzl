"""Gives a test the headers of libraries as data."""

# buildifier: disable=native-cc-info
def _headers(ctx):
    contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps]
    files = depset(transitive = [context.headers for context in contexts]).to_list()
    return DefaultInfo(files = depset([file for file in files if file.is_source]))

# buildifier: disable=native-cc-info
headers = rule(
    doc = "The headers that a user of `deps` can include.",
    implementation = _headers,
    attrs = {"deps": attr.label_list(providers = [CcInfo])},
)
