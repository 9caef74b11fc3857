exports_files(
    [".clang-tidy"],
    visibility = ["//tools/build:__pkg__"],
)
