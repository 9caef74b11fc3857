"""What is particular to complex numbers. complex_numbers_test.py gives them to all functions."""

import numpy as np

from tests.conformance.harness import Calls, Compare, Inputs, call, cases


def joined(real, imag):
    dtype = np.result_type(real, imag, 1j)
    z = np.empty(np.broadcast(real, imag).shape, dtype)
    z.real, z.imag = real, imag
    return z


@cases(oracle={"complex": joined}, compare=Compare.EXACT, bfloat16=False)
def from_parts(g: Inputs) -> Calls:
    for a in g.arrays(("float16", "float32", "float64")):
        yield call(a, g.array(g.broadcastable(a.shape), a.dtype.name, special=True))
    yield call(g.array(3, "float32"), 0.5)
    yield call(2, g.array(3, "float64"))
    yield call(g.array(3), g.array(4))


def of_each_kind(g: Inputs) -> Calls:
    for a in g.arrays(("int8", "int32", "float32", "float64")):
        yield call(a)
    for dtype in ("float32", "float64"):
        for shape in ((), (7,), (3, 5), (0, 2), (97, 101)):
            yield call(g.complex_array(shape, dtype))
        yield call(g.complex_array(67, dtype, special=True))


@cases("conj", "conjugate", compare=Compare.EXACT)
def conjugates(g: Inputs) -> Calls:
    yield from of_each_kind(g)
    yield call(g.array(3, "float32"), dtype="float64")


@cases("iscomplex", "isreal", "iscomplexobj", "isrealobj", compare=Compare.EXACT)
def kinds(g: Inputs) -> Calls:
    yield from of_each_kind(g)


@cases("angle", compare=Compare.ELEMENTWISE)
def angles(g: Inputs) -> Calls:
    for one in of_each_kind(g):
        yield call(*one.args, g.pick([False, True]))


@cases("real_if_close", compare=Compare.EXACT)
def nearly_real(g: Inputs) -> Calls:
    for dtype in ("complex64", "complex128"):
        for imaginary in (0, 1e-15, 1e-6, 0.01):
            z = (g.array(5) + 1j * imaginary).astype(dtype)
            yield call(z)
            yield call(z, g.pick([2, 1000, 0.1]))
    yield call(g.array(5))


@cases("sort_complex", compare=Compare.EXACT)
def in_order(g: Inputs) -> Calls:
    for dtype in ("float32", "float64"):
        yield call(np.round(g.complex_array((3, 67), dtype)) + 0.0)
        yield call(g.complex_array(9001, dtype))
    yield call(g.array(9, "int16"))
    yield call(g.array(9, "float64"))
