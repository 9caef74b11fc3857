exports_files(
    glob(["*.md"]),
    visibility = ["//tests:__subpackages__"],
)
