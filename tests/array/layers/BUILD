load("@rules_cc//cc:defs.bzl", "cc_test")

# Visibility sees headers, but every layer can see the declarations of Array's methods. So each test
# links every object of one layer with only the layers below it. A call of anything that is defined
# higher up is then an undefined symbol.
_LAYERS = {
    "handle": "//array:handle",
    "indexing": "//array:indexing",
    "prim": "//array/prim",
    "print": "//array/print",
}

[
    filegroup(
        name = name + "_objects",
        srcs = [layer],
        output_group = "compilation_outputs",
    )
    for name, layer in _LAYERS.items()
]

[
    cc_test(
        name = name + "_links_alone",
        size = "small",
        srcs = [
            "main.cc",
            name + "_objects",
        ],
        # The linker reports nothing about a function that it has dropped as unused.
        linkopts = ["-Wl,--no-gc-sections"],
        linkstatic = True,
        deps = [layer],
    )
    for name, layer in _LAYERS.items()
]

test_suite(
    name = "layers",
    visibility = ["//tests:__pkg__"],
)
