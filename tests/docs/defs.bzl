"""Tests of the manual's samples."""

def samples(name, count):
    """The files `<name>_1.inc` and on, one for each C++ sample of docs/<name>.md."""
    inputs = ["//docs:{}.md".format(name), name + "_test.cc"]
    native.genrule(
        name = name + "_samples",
        srcs = inputs,
        outs = ["{}_{}.inc".format(name, i + 1) for i in range(count)],
        cmd = "$(location :extract) $(SRCS) $(OUTS)",
        tools = [":extract"],
    )
