exports_files([
    "debian.sh",
    "run_unittest.py",
])

exports_files(
    [
        "install.sh",
        "tally.py",
    ],
    visibility = ["//tests/tools:__pkg__"],
)

config_setting(
    name = "x86_64",
    constraint_values = ["@platforms//cpu:x86_64"],
    visibility = ["//:__subpackages__"],
)

config_setting(
    name = "debug",
    values = {"compilation_mode": "dbg"},
    visibility = ["//:__subpackages__"],
)
