load("//tools/build:defs.bzl", "weft_library")

# Link this into a program to be debugged, and give printer.py to gdb.
weft_library(
    name = "gdb",
    srcs = ["hook.cc"],
    implementation_deps = ["//io:summary"],
    visibility = ["//visibility:public"],
    alwayslink = True,
)

exports_files(["printer.py"])
