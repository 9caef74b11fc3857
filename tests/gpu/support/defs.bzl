"""Tests that run on a software Vulkan device, and fail on any validation message."""

load("//tools/build:defs.bzl", "weft_binary")

_LAUNCHER = """\
#!/bin/sh
export WEFT_GPU_PROFILE={profile}
exec {script} {loader} {program} "$@"
"""

def _lavapipe_test_impl(ctx):
    launcher = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(
        launcher,
        _LAUNCHER.format(
            loader = ctx.file._loader.short_path,
            profile = ctx.attr.profile,
            program = ctx.executable.program.short_path,
            script = ctx.file._script.short_path,
        ),
        is_executable = True,
    )
    runfiles = ctx.runfiles([ctx.file._loader, ctx.file._script] + ctx.files._environment)
    return DefaultInfo(
        executable = launcher,
        runfiles = runfiles.merge(ctx.attr.program[DefaultInfo].default_runfiles),
    )

_lavapipe_test = rule(
    implementation = _lavapipe_test_impl,
    attrs = {
        "profile": attr.string(),
        "program": attr.label(executable = True, cfg = "target"),
        "_environment": attr.label(default = ":environment"),
        "_loader": attr.label(default = "@weft_lavapipe//:libvulkan.so.1", allow_single_file = True),
        "_script": attr.label(default = ":on_lavapipe.sh", allow_single_file = True),
    },
    test = True,
)

def lavapipe_test(name, program, area = "vulkan", minimal = True, card = False, tags = [], **kwargs):
    """Runs any test or program on lavapipe.

    Args:
      name: The test on lavapipe as it is.
      program: An executable target. If it is a test that needs a GPU, tag it `manual`.
      area: The area of `.ci/run --full` that runs it.
      minimal: Whether to declare `<name>_minimal` too, under WEFT_GPU_PROFILE=minimal. Only the
        area `minimal` runs that one.
      card: Whether to declare `<name>_card` too, under WEFT_GPU_PROFILE=card, for the area alone.
      tags: `manual` leaves the test out of `//...`.
      **kwargs: `args` and the other attributes that all tests have.
    """

    # A sandbox would keep Mesa from its cache of compiled shaders.
    tags = tags + ["no-sandbox"]
    _lavapipe_test(name = name, program = program, tags = tags + [area], **kwargs)
    if card:
        _lavapipe_test(name = name + "_card", program = program, profile = "card", tags = depset(tags + ["manual", area]).to_list(), **kwargs)
    if minimal:
        tags = depset(tags + ["manual", "minimal"]).to_list()
        _lavapipe_test(name = name + "_minimal", program = program, profile = "minimal", tags = tags, **kwargs)

def weft_gpu_test(name, deps = [], args = [], minimal = True, card = False, shard_count = None, tags = [], **kwargs):
    """A lavapipe_test of the GoogleTest program `<name>_program`, which links //gpu/vulkan.

    Run by itself, that program uses the machine's own GPU.
    """
    needed = [Label("//gpu/vulkan"), Label("//third_party:gtest")]
    weft_binary(
        name = name + "_program",
        testonly = True,
        deps = [dep for dep in deps if native.package_relative_label(dep) not in needed] + needed,
        **kwargs
    )
    lavapipe_test(name = name, args = args, minimal = minimal, card = card, shard_count = shard_count, tags = tags + ["c++"], program = name + "_program")
