"""The tapers."""

from tests.conformance.harness import Calls, Inputs, call, cases


@cases("bartlett", "blackman", "hamming", "hanning")
def windows(_: Inputs) -> Calls:
    yield from map(call, (-3, 0, 1, 3, 4, 5, 12, 51, 8192, 8193, 140_003))
