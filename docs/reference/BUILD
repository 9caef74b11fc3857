filegroup(
    name = "reference",
    srcs = glob(["*.md"]),
    visibility = ["//tests/tools/docs:__pkg__"],
)
