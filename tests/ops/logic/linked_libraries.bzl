"""Lists what a program that depends on a library hands to the linker."""

# buildifier: disable=native-cc-info
def _linked_libraries(ctx):
    inputs = ctx.attr.library[CcInfo].linking_context.linker_inputs.to_list()
    listing = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.write(listing, "".join([
        "{}//{}:{}\n".format(each.owner.repo_name, each.owner.package, each.owner.name)
        for each in inputs
        if each.libraries or each.user_link_flags
    ]))
    return DefaultInfo(files = depset([listing]))

# Writes NAME.txt, with a line for each target that adds code or flags to the link.
# buildifier: disable=native-cc-info
linked_libraries = rule(
    implementation = _linked_libraries,
    attrs = {"library": attr.label(providers = [CcInfo])},
)
