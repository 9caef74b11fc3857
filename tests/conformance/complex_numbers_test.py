"""Gives every function complex arrays in place of the floats of its own cases.

Where NumPy has an answer, weft must have the same, and where NumPy refuses, so must weft. Where
NumPy drops the imaginary parts with a warning, weft must refuse or use them.
"""

import importlib
import itertools
import unittest
import warnings
from pathlib import Path

import numpy as np

from tests.conformance.harness import FULL, Call, Compare, Inputs, call, runner
from tests.conformance.harness.call import show
from tests.conformance.harness.cases import GROUPS
from tests.conformance.harness.compare import differences
from tests.conformance.harness.layout import Layout
from tests.conformance.harness.oracle import consult, zip_results
from tests.conformance.harness.runner import Raised

for path in sorted(Path("tests/conformance").glob("*/*_test.py")):
    importlib.import_module(".".join(path.with_suffix("").parts))

CASES = 40 if FULL else 8  # For each group.

# These refuse complex numbers, though NumPy takes them. docs/complex.md lists them.
REAL_ONLY = {"index.max_at", "index.min_at", "digitize", "erf"}
REAL_ONLY |= {"histogram", "histogram_bin_edges", "histogram2d", "histogramdd"}
REAL_ONLY |= {"quantile", "percentile", "nanquantile", "nanpercentile"}  # Given a complex `q`.
REAL_ONLY |= {group.name for group in GROUPS if group.name.startswith("special.")}

# The coordinates of the one and the weights of the other are real.
REAL_FROM = {"gradient": 1, "polyfit": 2}


def is_plain_float(leaf) -> bool:
    if not isinstance(leaf, np.ndarray) or leaf.dtype.name not in ("float32", "float64"):
        return False
    return bool(((abs(leaf) < 100) & ((abs(leaf) > 1e-3) | (leaf == 0))).all())


def with_complex_numbers(g: Inputs, original: Call) -> Call | None:
    """The first array of floats becomes complex, and perhaps others too."""
    floats = [x for x in original.leaves() if isinstance(x, np.ndarray) and x.dtype.kind == "f"]
    if not floats or not all(map(is_plain_float, floats)) or floats[0].size > 20_000:
        return None
    if g.name == "polyfit" and (
        len(original.args) > 3 or len(original.args[0]) <= original.args[2]
    ):
        return None  # Of many fits, NumPy's choice follows from its lengths of complex columns.
    others = floats[1 : REAL_FROM.get(g.name)]
    chosen = [floats[0], *(x for x in others if g.pick([True, False]))]

    def change(leaf):
        if not any(leaf is x for x in chosen):
            return leaf
        z = leaf + 1j * g.rng.uniform(-2, 2, leaf.shape).astype(leaf.dtype)
        return Layout.of(leaf).arrange(np.asarray(z))

    return original.map(change)


def real_part(leaf):
    return leaf.real.copy() if isinstance(leaf, np.ndarray) else leaf


def widened(leaf):
    is_inexact = isinstance(leaf, np.ndarray) and leaf.dtype.kind in "fc"
    return leaf.astype(np.result_type(leaf, np.float64)) if is_inexact else leaf


def strictly(oracle):
    def run(*args, **kwargs):
        with warnings.catch_warnings():
            warnings.simplefilter("error", np.exceptions.ComplexWarning)
            return oracle(*args, **kwargs)

    return run


def problem_with(group, case: Call) -> str | None:
    got = runner().call(group.name, case, "numpy")
    oracle = strictly(group.oracle)
    want = consult(oracle, case)
    if isinstance(want, np.exceptions.ComplexWarning) and hasattr(np, group.name):
        oracle = strictly(getattr(np, group.name))  # The group's own may have cast it.
        want = consult(oracle, case)
    if isinstance(want, np.exceptions.ComplexWarning) and not isinstance(got, Raised):
        other = runner().call(group.name, case.map(real_part), "numpy")
        return "the imaginary parts were dropped" if show(got) == show(other) else None
    if isinstance(want, Exception):
        return None if isinstance(got, Raised) else f"got {show(got)}, expected {want!r}"
    if isinstance(got, Raised):
        is_listed = group.name in REAL_ONLY and got.error == "DTypeError"
        return None if is_listed else f"got {got}"
    if group.check is not None and group.name.startswith("linalg."):
        try:
            group.check(got, *case.args, **case.kwargs)
        except AssertionError as error:
            return str(error)
    how = Compare.SHAPE if group.compare is Compare.SHAPE else Compare.CLOSE
    if not any(differences(got, want, how, scale=1)):
        return None
    # With less of NumPy's own rounding error.
    precise = consult(oracle, case.map(widened))
    if not isinstance(precise, Exception):
        want = zip_results(lambda leaf, model: leaf.astype(model.dtype), precise, want)
    return next(differences(got, want, how, scale=1), None)


class EveryFunctionTest(unittest.TestCase):
    def test_agrees_with_numpy_or_refuses(self) -> None:
        problems, count = {}, 0
        for group in GROUPS:
            g = Inputs(group.name, "complex")
            calls = [] if group.raises else list(itertools.islice(group.calls(), 25 * CASES))
            shuffled = (calls[i] for i in g.rng.permutation(len(calls)))
            cases = filter(None, (with_complex_numbers(g, one) for one in shuffled))
            for case in itertools.islice(cases, CASES):
                count += 1
                with np.errstate(all="ignore"):
                    if problem := problem_with(group, case):
                        problems.setdefault(group.name, f"{group.name}{case}:\n    {problem}")
        self.assertGreater(count, 1000)
        self.assertEqual(len(problems), 0, "\n" + "\n".join(problems.values()))

    def test_nan_and_huge_numbers_give_numpys_answers(self) -> None:
        nan, inf = np.nan, np.inf
        for name, operands in (
            ("median", [[1, 2, nan]]),
            ("nanmedian", [[1, 2, nan]]),
            ("nanmedian", [[1j, nan, nan]]),
            ("divide", [[1 + 1j], [nan]]),
            ("tanh", [[complex(inf, inf)]]),
        ):
            arrays = [np.array(x, complex) for x in operands]
            with self.subTest(name=name), np.errstate(all="ignore"):
                got = runner().call(name, call(*arrays), "numpy")
                np.testing.assert_array_equal(got, getattr(np, name)(*arrays))
        huge = np.complex64([3.1e38 + 3.1e38j])
        np.testing.assert_allclose(runner().call("sign", call(huge), "numpy"), 1j**0.5, rtol=1e-6)


ELEMENTARY = (
    *("sqrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan"),
    *("sinh", "cosh", "tanh", "arcsin", "arccos", "arctan", "arcsinh", "arccosh", "arctanh"),
)


def plane(values, dtype) -> np.ndarray:
    signed = np.array([sign * x for x in values for sign in (1, -1)])
    z = np.empty((signed.size, signed.size), dtype)
    z.real, z.imag = signed[:, None], signed
    return z.ravel()


class ElementaryTest(unittest.TestCase):
    def check(self, name: str, z: np.ndarray, has_cuts: bool = False) -> None:
        """Against long doubles, by the magnitude of the result."""
        got = runner().call(name, call(z), "numpy")
        with np.errstate(all="ignore"):
            wide = z.astype(np.clongdouble)
            exact = getattr(np, name)(wide)
            if name == "log1p":  # NumPy's own loses the digits of a small number.
                exact = np.where(
                    abs(wide) < 1e-4, sum((-wide) ** k / -k for k in range(1, 6)), exact
                )
            limits = np.finfo(z.dtype)
            fits = abs(exact) < limits.max
            # The angle of exp2 is rounded once more.
            allowed = (
                8 * limits.eps * (1 + abs(z.imag) * (name == "exp2")) * (abs(exact) + limits.tiny)
            )
            wrong = fits & ~(abs(got - exact) <= allowed)
        if has_cuts:
            wrong |= fits & (exact.imag == 0) & (np.signbit(got.imag) != np.signbit(exact.imag))
        self.assertFalse(
            wrong.any(), f"{name}({z[wrong][:4]}) is {exact[wrong][:4]}, got {got[wrong][:4]}"
        )

    def test_the_sign_of_a_zero_chooses_the_side_of_a_cut(self) -> None:
        for name, dtype in itertools.product(ELEMENTARY, ("complex64", "complex128")):
            with self.subTest(name=name, dtype=dtype):
                has_cuts = name in ("sqrt", "log") or name.startswith("arc")
                self.check(name, plane([0.0, 0.3, 0.999, 1, 1.001, 2, 7.5], dtype), has_cuts)

    def test_no_step_overflows_or_loses_digits(self) -> None:
        for name, dtype in itertools.product(ELEMENTARY, ("complex64", "complex128")):
            with self.subTest(name=name, dtype=dtype):
                limits = np.finfo(dtype)
                steep = float(np.log(limits.max)) + 0.2
                extremes = [limits.smallest_subnormal * 8, limits.tiny, 1e-20, 1e-6, 1, 0.8, steep]
                self.check(name, plane([0.0, *extremes, 1e25, limits.max / 1.2], dtype))
