"""How Bazel calls Emscripten."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path")

# These choose among Emscripten's system libraries, so they are the same in every compilation mode.
TARGET_FLAGS = ["-msimd128", "-fwasm-exceptions"]

LINK_FLAGS = TARGET_FLAGS + [
    "-Wno-version-check",
    "-sASSERTIONS=0",
    # With it, the first build would have one more system library to compile.
    "-sSUPPORT_LONGJMP=0",
    "-sALLOW_MEMORY_GROWTH",
    "-sMAXIMUM_MEMORY=4GB",
    # Eigen puts up to 128 KiB on the stack at a time, which is twice the default.
    "-sSTACK_SIZE=1MB",
]

_COMPILE_FLAGS = TARGET_FLAGS + [
    # The name of every lambda in a std::function would be a part of the download.
    "-fno-rtti",
    # For options meant for ELF, such as -fno-semantic-interposition.
    "-Wno-unused-command-line-argument",
]

_COMPILE = [ACTION_NAMES.c_compile, ACTION_NAMES.cpp_compile]
_LINK = [ACTION_NAMES.cpp_link_executable]

def _feature(name, compile, link, enabled = False):
    return feature(
        name = name,
        enabled = enabled,
        flag_sets = [
            flag_set(actions = actions, flag_groups = [flag_group(flags = flags)])
            for actions, flags in [(_COMPILE, compile), (_LINK, link)]
            if flags
        ],
    )

# buildifier: disable=native-cc-common
def _emscripten_config_impl(ctx):
    tools = {"ar": "llvm-ar", "gcc": "driver", "strip": "emstrip"}
    unused = ["cpp", "gcov", "ld", "nm", "objdump"]
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        compiler = "emscripten",
        cxx_builtin_include_directories = [ctx.attr.prefix],
        features = [
            _feature("default_compile_flags", _COMPILE_FLAGS, LINK_FLAGS, enabled = True),
            # Bazel expects one output, so a program carries its module inside.
            _feature("single_file", [], ["-sSINGLE_FILE"], enabled = True),
            _feature("opt", ["-O2", "-DNDEBUG"], ["-O2"]),
            _feature("dbg", ["-g"], ["-g"]),
            # All is linked statically, so --force_pic is accepted and adds no flag.
            feature(name = "supports_pic", enabled = True),
            feature(name = "pic"),
            feature(name = "force_pic_flags"),
        ],
        target_cpu = "wasm32",
        target_libc = "musl",
        target_system_name = "wasm32-unknown-emscripten",
        tool_paths = [tool_path(name = name, path = path) for name, path in tools.items()] +
                     [tool_path(name = name, path = "/bin/false") for name in unused],
        toolchain_identifier = "emscripten",
    )

emscripten_config = rule(
    implementation = _emscripten_config_impl,
    attrs = {"prefix": attr.string(doc = "Where Emscripten is installed.")},
    provides = [CcToolchainConfigInfo],
)
