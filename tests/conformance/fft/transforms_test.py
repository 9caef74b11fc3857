"""Fourier transforms."""

import unittest

import numpy as np

from tests.conformance.harness import DTYPES, FULL, Calls, Inputs, call, cases, runner

NORMS = ("backward", "forward", "ortho")
# Each radix, a prime past the largest, lines that are folded, and those whose factors are primes.
LENGTHS = (1, 2, 3, 4, 5, 7, 8, 12, 16, 30, 61, 64, 67, 134, 256, 1000, 4096, 4099, 6000, 67 * 71)


def signal(g: Inputs, shape: int | tuple[int, ...]) -> np.ndarray:
    dtype = g.pick(["float32", "float64"])
    takes_complex = g.name.split(".")[1] not in ("rfft", "ihfft", "rfft2", "rfftn")
    return g.complex_array(shape, dtype) if takes_complex else g.array(shape, dtype)


def in_single_precision(a, *_, **__):
    """NumPy keeps half floats for a real result. Here they compute in float32, and stay so."""
    return np.asarray(a).dtype == np.float16


def without_half_floats(function):
    def oracle(a, *args, **kwargs):
        return function(a.astype(np.float32) if in_single_precision(a) else a, *args, **kwargs)

    return oracle


def oracles(*names):
    return {f"fft.{name}": without_half_floats(getattr(np.fft, name)) for name in names}


@cases(oracle=oracles("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"), bfloat16=False, sample=60)
def along_one_axis(g: Inputs) -> Calls:
    for n in LENGTHS:
        yield call(signal(g, n))
        yield call(signal(g, (g.pick([3, 17, 37]), n)), n, norm=g.pick(NORMS))
        yield call(signal(g, (2, n, g.pick([1, 5, 16, 35]))), n, 1)
    for dtype in DTYPES:
        yield call(g.array((3, 6), dtype), axis=g.axis(2))
    for n in (1, 4, 9, 10, 23):
        yield call(signal(g, (9, 2)), n, 0, g.pick(NORMS))
    yield call(signal(g, (0, 8)))
    yield call(signal(g, (3, 0)))
    yield call(signal(g, 4), 0)
    yield call(signal(g, 4), axis=1)
    yield call(signal(g, 4), norm="unitary")
    yield call([1, 2.5, 3, 4])


@cases(oracle=oracles("fftn", "ifftn", "rfftn", "irfftn", "fft2", "ifft2", "rfft2", "irfft2"))
def along_several_axes(g: Inputs) -> Calls:
    for shape in ((4, 6), (5, 7), (64, 48), (3, 4, 5), (2, 67, 18), (2, 3, 4, 6)):
        yield call(signal(g, shape))
        yield call(signal(g, shape), norm=g.pick(NORMS))
        yield call(signal(g, shape), axes=(1, 0))
        yield call(signal(g, shape), (g.integer(1, 9), g.integer(1, 9)), (0, -1), g.pick(NORMS))
        yield call(signal(g, shape), (-1, 5), (-2, -1))
    yield call(signal(g, (4, 6)), axes=(0, 0))
    yield call(g.array((4, 6), "int32"))
    yield call(signal(g, (4, 6)), (3,), (0, 1))
    yield call(signal(g, (4, 6)), axes=(0, 2))


class AccuracyTest(unittest.TestCase):
    def test_errors_are_within_twice_numpys(self) -> None:
        lengths = [64, 1000, 1009, 4096, 65_537, 100_000]
        lengths += [2**20, 1_000_003, 2**22, 4_194_301] if FULL else []
        rng = np.random.default_rng(0)
        for n in lengths if not runner().on_gpu else lengths[:1]:
            for dtype in ("complex64", "complex128") if runner().has_float64 else ("complex64",):
                with self.subTest(n=n, dtype=dtype):
                    z = rng.standard_normal((max(4096 // n, 1), 2 * n)).view(complex).astype(dtype)
                    exact = np.fft.fft(z.astype(np.clongdouble), norm="ortho")
                    ours = runner().call("fft.fft", call(z, norm="ortho"), "numpy")
                    theirs = np.fft.fft(z, norm="ortho")
                    self.assertLessEqual(
                        np.linalg.norm(ours - exact), 2 * np.linalg.norm(theirs - exact)
                    )
