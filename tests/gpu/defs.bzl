"""Tests that hold on every device."""

load("//tests/gpu/support:defs.bzl", "weft_gpu_test")
load("//tools/build:defs.bzl", "weft_library", "weft_test")

def weft_test_everywhere(name, srcs, deps, minimal = True, gpu_tags = [], **kwargs):
    """A weft_test, whose cases run again as `<name>_on_gpu` with only the context's device changed.

    Args:
      name: The test on the CPU.
      srcs: They are compiled once.
      deps: As for weft_test.
      minimal: False if the cases need float64, which the minimal profile lacks.
      gpu_tags: `manual` leaves the test on the GPU out of `//...`.
      **kwargs: For both tests.
    """
    cases = name + "_cases"
    weft_library(
        name = cases,
        testonly = True,
        srcs = srcs,
        deps = deps + [Label("//third_party:gtest")],
        alwayslink = True,
    )
    weft_test(name = name, deps = [cases], **kwargs)
    weft_gpu_test(name = name + "_on_gpu", minimal = minimal, tags = gpu_tags, deps = [cases, Label(":on_gpu")], **kwargs)
