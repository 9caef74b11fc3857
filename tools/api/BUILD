filegroup(
    name = "parse",
    srcs = ["parse.py"],
    visibility = ["//:internal"],
)
