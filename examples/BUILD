load("//tools/build:defs.bzl", "weft_binary", "weft_library")

package(default_visibility = ["//tests:__subpackages__"])

# This names only the targets that it uses, so that a first build is short.
weft_binary(
    name = "digits",
    srcs = ["digits.cc"],
    deps = [
        ":experiment",
        ":perceptron",
        "//graph/nn",
    ],
)

weft_binary(
    name = "digits_mpi",
    srcs = ["digits_mpi.cc"],
    data = ["//third_party:mpirun"],
    deps = [
        ":experiment",
        ":perceptron",
        "//graph/distributed",
        "//graph/nn",
    ],
)

weft_binary(
    name = "convnet",
    srcs = ["convnet.cc"],
    deps = [
        ":convnet_model",
        ":experiment",
        "//:weft",
    ],
)

weft_binary(
    name = "ode_fit",
    srcs = ["ode_fit.cc"],
    deps = [
        ":predator_prey",
        ":program",
        "//:weft",
        "//third_party:cli11",
        "//third_party:fmt",
    ],
)

weft_binary(
    name = "fluid",
    srcs = ["fluid.cc"],
    deps = [
        ":program",
        "//:weft",
        "//third_party:cli11",
        "//third_party:fmt",
    ],
)

weft_binary(
    name = "bayesian_regression",
    srcs = ["bayesian_regression.cc"],
    deps = [
        ":program",
        "//:weft",
        "//third_party:cli11",
        "//third_party:fmt",
    ],
)

weft_binary(
    name = "particles",
    deps = ["//examples/galaxies:main"],
)

weft_library(
    name = "convnet_model",
    hdrs = ["convnet_model.h"],
    deps = [
        "//array",
        "//graph/nn",
    ],
)

weft_library(
    name = "perceptron",
    hdrs = ["perceptron.h"],
    deps = [
        "//array",
        "//graph/nn",
    ],
)

weft_library(
    name = "predator_prey",
    hdrs = ["predator_prey.h"],
    deps = [
        "//array",
        "//graph:control",
        "//ops/manipulation",
    ],
)

weft_library(
    name = "experiment",
    srcs = ["experiment.cc"],
    hdrs = ["experiment.h"],
    implementation_deps = [
        ":program",
        "//gpu/vulkan",
        "//graph:tree",
        "//io:digest",
        "//io:npy",
        "//io:npz",
        "//io:summary",
        "//ops/generation:random",
        "//ops/logic:equality",
        "//ops/manipulation:join",
        "//ops/manipulation:unique",
        "//ops/manipulation:where",
        "//ops/math:reduce",
        "//ops/math:statistics",
        "//third_party:cli11",
        "//third_party:fmt",
    ],
    deps = [
        ":dataset",
        "//array",
        "//graph/nn",
    ],
)

weft_library(
    name = "dataset",
    srcs = ["dataset.cc"],
    hdrs = ["dataset.h"],
    data = ["//third_party:digits"],
    implementation_deps = [
        "//io:npz",
        "//io:text",
        "//ops/logic:classify",
        "//ops/logic:truth",
        "//third_party:fmt",
        "@bazel_tools//tools/cpp/runfiles",
    ],
    local_defines = ['UCI_DIGITS=\\"$(rlocationpath //third_party:digits)\\"'],
    deps = ["//array"],
)

weft_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    implementation_deps = ["//third_party:fmt"],
    visibility = [
        "//examples:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//third_party:cli11"],
)

weft_binary(
    name = "gpt",
    srcs = ["gpt.cc"],
    deps = [
        ":llama",
        ":program",
        "//:weft",
        "//gpu/vulkan",
        "//third_party:cli11",
        "//third_party:fmt",
    ],
)

weft_library(
    name = "llama",
    srcs = [
        "llama.cc",
        "llama_files.cc",
    ],
    hdrs = [
        "llama.h",
        "llama_files.h",
    ],
    implementation_deps = [
        "//:weft",
        "//io:safetensors",
        "//third_party:fmt",
        "//third_party:nlohmann_json",
    ],
    deps = ["//graph/nn"],
)
