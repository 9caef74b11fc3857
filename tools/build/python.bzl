"""Python programs and tests, run by a pinned interpreter that has NumPy and SciPy."""

# A program that is another's data, or a test's, shares that one's runfiles.
_LAUNCHER = """\
#!/bin/sh
if [ -d "$0.runfiles" ]; then RUNFILES_DIR=$(realpath "$0.runfiles"); fi
export RUNFILES_DIR PYTHONPATH="$RUNFILES_DIR/{workspace}"
exec {command} "$@"
"""

def _runfile(file):
    return '"$PYTHONPATH/{}"'.format(file.short_path)

def _launch(ctx, runners):
    scripts = runners + [ctx.file.main]
    command = [_runfile(ctx.file.python), "-B", "-s"] + [_runfile(script) for script in scripts]
    launcher = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(
        launcher,
        _LAUNCHER.format(command = " ".join(command), workspace = ctx.workspace_name),
        is_executable = True,
    )
    runfiles = ctx.runfiles([ctx.file.python] + scripts + ctx.files.srcs + ctx.files.data)
    runfiles = runfiles.merge_all([data[DefaultInfo].default_runfiles for data in ctx.attr.data])
    return [
        DefaultInfo(executable = launcher, runfiles = runfiles),
        RunEnvironmentInfo(inherited_environment = getattr(ctx.attr, "env_inherit", [])),
    ]

_ATTRS = {
    "data": attr.label_list(allow_files = True),
    "main": attr.label(allow_single_file = [".py"]),
    "python": attr.label(allow_single_file = True),
    "srcs": attr.label_list(allow_files = [".py"]),
}

_py_binary = rule(implementation = lambda ctx: _launch(ctx, []), attrs = _ATTRS, executable = True)

_py_test = rule(
    implementation = lambda ctx: _launch(ctx, [ctx.file._runner]),
    attrs = _ATTRS | {
        "env_inherit": attr.string_list(),
        "_runner": attr.label(default = ":run_unittest.py", allow_single_file = True),
    },
    test = True,
)

def _declare(py_rule, name, srcs, main = None, environment = "python", **kwargs):
    if environment == "peers" and "manual" not in kwargs.get("tags", []):
        fail("{} must be tagged manual, or //... would install the peers".format(name))
    py_rule(
        name = name,
        srcs = srcs,
        main = main or (name + ".py" if name + ".py" in srcs else srcs[0]),
        python = Label("@weft_{}//:python".format(environment)),
        **kwargs
    )

def weft_py_binary(name, **kwargs):
    """A Python program. Modules are imported by their path from the root.

    Args:
      name: The target's name.
      **kwargs: `srcs`, `data`, `args` and the common attributes; `main`, by default `<name>.py`
        or else the first source; `environment = "peers"` for PyTorch and JAX as well.
    """
    _declare(_py_binary, name, **kwargs)

def weft_py_test(name, **kwargs):
    """As weft_py_binary, but runs the unittest cases of `main`, with `args` in `sys.argv`."""
    _declare(_py_test, name, **kwargs)
