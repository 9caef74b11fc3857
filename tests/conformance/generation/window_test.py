"""The tapers."""

from tests.conformance.harness import Calls, Inputs, call, cases


@cases("bartlett", "blackman", "hamming", "hanning")
def windows(_: Inputs) -> Calls:
    yield from map(call, (-3, 0, 1, 3, 4, 5, 12, 51, 8192, 8193, 140_003))


@cases("kaiser")
def kaiser(_: Inputs) -> Calls:
    for beta in (0, 0.5, -5, 8.6, 14, 600):
        yield from (call(count, beta) for count in (-3, 0, 1, 2, 5, 12, 8193))
