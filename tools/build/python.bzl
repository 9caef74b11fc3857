"""Python programs and tests, run by a pinned interpreter that has NumPy."""

# Starts from the runfiles tree, where $(rootpath) arguments are valid, however it was called.
_LAUNCHER = """\
#!/bin/sh
cd "${{TEST_SRCDIR:-$0.runfiles}}/{workspace}" || exit
PYTHONPATH=$PWD exec {python} -B -s {scripts} "$@"
"""

def _launch(ctx, runners):
    scripts = runners + [ctx.file.main]
    launcher = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(
        launcher,
        _LAUNCHER.format(
            python = ctx.file.python.short_path,
            scripts = " ".join([script.short_path for script in scripts]),
            workspace = ctx.workspace_name,
        ),
        is_executable = True,
    )
    runfiles = ctx.runfiles([ctx.file.python] + scripts + ctx.files.srcs + ctx.files.data)
    return DefaultInfo(
        executable = launcher,
        runfiles = runfiles.merge_all([data[DefaultInfo].default_runfiles for data in ctx.attr.data]),
    )

_ATTRS = {
    "data": attr.label_list(allow_files = True),
    "main": attr.label(allow_single_file = [".py"]),
    "python": attr.label(allow_single_file = True),
    "srcs": attr.label_list(allow_files = [".py"]),
}

_py_binary = rule(implementation = lambda ctx: _launch(ctx, []), attrs = _ATTRS, executable = True)

_py_test = rule(
    implementation = lambda ctx: _launch(ctx, [ctx.file._runner]),
    attrs = _ATTRS | {"_runner": attr.label(default = ":run_unittest.py", allow_single_file = True)},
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
