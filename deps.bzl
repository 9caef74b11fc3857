"""What a WORKSPACE that uses weft must call."""

load("//third_party:repositories.bzl", "library_repositories")
load("//tools/build:native_rules_cc.bzl", "native_rules_cc")

# buildifier: disable=unnamed-macro
def weft_dependencies():
    """Declares the repositories that weft's libraries need, and the toolchain for WebAssembly.

    Each is installed on first use.
    """
    if not native.existing_rule("rules_cc"):
        native_rules_cc(name = "rules_cc")
    library_repositories()
    native.register_toolchains(str(Label("//tools/wasm:toolchain")))
