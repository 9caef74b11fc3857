exports_files([
    "install.sh",
    "run_unittest.py",
])

config_setting(
    name = "x86_64",
    constraint_values = ["@platforms//cpu:x86_64"],
    visibility = ["//:__subpackages__"],
)
