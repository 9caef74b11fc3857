platform(
    name = "platform",
    constraint_values = ["@platforms//cpu:wasm32"],
    visibility = ["//visibility:public"],
)

config_setting(
    name = "wasm",
    constraint_values = ["@platforms//cpu:wasm32"],
    visibility = ["//:internal"],
)

# Emscripten is installed only once a build has chosen this.
toolchain(
    name = "toolchain",
    target_compatible_with = ["@platforms//cpu:wasm32"],
    toolchain = "@weft_emscripten//:toolchain",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
