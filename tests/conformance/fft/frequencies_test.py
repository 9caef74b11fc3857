"""The frequencies of a transform's terms."""

from tests.conformance.harness import Calls, Compare, Inputs, call, cases


@cases("fft.fftfreq", "fft.rfftfreq", compare=Compare.ELEMENTWISE)
def frequencies(g: Inputs) -> Calls:
    for n in (1, 2, 7, 8, 9001):
        yield call(n)
        yield call(n, g.pick([0.1, 2, -0.5]))


@cases("fft.fftshift", "fft.ifftshift", compare=Compare.EXACT)
def shifts(g: Inputs) -> Calls:
    for a in g.arrays(("int32", "float32"), ranks=(1, 2, 3)):
        yield call(a)
        yield call(a, g.axis(a.ndim))
    yield call(g.complex_array((3, 4, 5), "float32"), (0, 2))
    yield call(g.array((3, 4)), 2)
