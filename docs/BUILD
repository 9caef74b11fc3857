exports_files(
    [
        "distributed.md",
        "gpu.md",
        "numpy.md",
    ],
    visibility = ["//tests/docs:__pkg__"],
)

exports_files(
    ["javascript.md"],
    visibility = ["//tests/wasm:__pkg__"],
)
