exports_files(
    ["numpy.md"],
    visibility = ["//tests/docs:__pkg__"],
)
