"""A stand-in for rules_cc that needs no download."""

_RULES = ["cc_binary", "cc_import", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"]

def _native_rules_cc_impl(ctx):
    ctx.file("cc/BUILD")
    ctx.file("cc/defs.bzl", "".join([
        "def {0}(**kwargs):\n    native.{0}(**kwargs)\n".format(rule)
        for rule in _RULES
    ]))

native_rules_cc = repository_rule(
    implementation = _native_rules_cc_impl,
    doc = "A rules_cc whose cc/defs.bzl forwards to the rules built into Bazel.",
)
