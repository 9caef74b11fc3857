load("//tools/build:defs.bzl", "weft_library")

# The coefficients that every back end's elementary functions use.
weft_library(
    name = "series",
    hdrs = ["series.h"],
    visibility = [
        "//array/elementary:__pkg__",
        "//gpu:__subpackages__",
    ],
)
