"""The harness notices each way in which a result can be wrong."""

import unittest
from typing import Any

import numpy as np

from tests.conformance.harness import LAYOUTS, TOLERANCE, Call, Compare, Inputs, call, runner
from tests.conformance.harness.cases import Group
from tests.conformance.harness.layout import Layout
from tests.conformance.harness.oracle import Oracle

X = np.array([0.0, 1.0, np.nan, np.inf])


def failures(oracle: Oracle, case: Call, compare: Compare = Compare.CLOSE, **options: Any) -> str:
    """What the harness says of weft's `array`, if `oracle` is taken for the truth."""
    group = Group("array", lambda g: [case], oracle, compare, **options)
    return "\n".join(group.failures(runner().functions["array"], case, spell_out=True))


class HarnessTest(unittest.TestCase):
    def test_an_error_past_the_tolerance_fails_and_one_within_it_passes(self) -> None:
        for compare in (Compare.ELEMENTWISE, Compare.CLOSE):
            for dtype in ("float32", "float64"):
                near, far = 1 + TOLERANCE[dtype] / 2, 1 + TOLERANCE[dtype] * 3
                case = call(X.astype(dtype))
                self.assertEqual(failures(lambda a, by=near: a * by, case, compare), "")
                self.assertIn("at (1,)", failures(lambda a, by=far: a * by, case, compare))

    def test_integers_and_exact_floats_have_no_tolerance(self) -> None:
        self.assertIn("differ", failures(lambda a: a + 1, call(np.array([2**62]))))
        self.assertIn("differ", failures(lambda a: np.nextafter(a, 2), call(X), Compare.EXACT))

    def test_special_values_must_match(self) -> None:
        for position, value in ((0, -0.0), (1, np.inf), (2, 0.0), (3, -np.inf), (3, 1e308)):
            wrong = np.where(np.arange(4) == position, value, X)
            found = failures(lambda a, wrong=wrong: wrong, call(X), Compare.ELEMENTWISE)
            self.assertIn(f"at ({position},)", found)

    def test_dtype_and_shape_must_match_even_if_values_need_not(self) -> None:
        self.assertEqual(failures(np.ones_like, call(X), Compare.SHAPE), "")
        for oracle in (np.float32, np.atleast_2d, lambda a: [a]):
            self.assertIn("expected", failures(oracle, call(X), Compare.SHAPE))

    def test_both_sides_must_raise_and_with_matching_classes(self) -> None:
        ragged = call([1, [2]])
        self.assertEqual(failures(np.array, ragged), "")
        self.assertIn("ShapeError", failures(lambda a: X, ragged))
        self.assertIn("expected IndexError", failures(lambda a: X[9], ragged))
        self.assertIn("expected IndexError", failures(lambda a: X[9], call(X)))

    def test_a_misspelled_parameter_is_not_a_rightful_error(self) -> None:
        self.assertIn("did you mean ndmin", failures(np.array, call(X, ndmn=1)))

    def test_a_property_that_does_not_hold_fails(self) -> None:
        def is_finite(result: np.ndarray, a: np.ndarray) -> None:
            self.assertTrue(np.isfinite(result).all())

        self.assertIn("is_finite failed", failures(np.array, call(X), check=is_finite))

    def test_a_float16_case_runs_in_both_precisions_and_with_bfloat16(self) -> None:
        found = failures(lambda a: a + 1, call(X.astype("float16")))
        for variant in ("numpy precision", "single precision", "<bfloat16", "dtype=None"):
            self.assertIn(variant, found)

    def test_a_layout_survives_its_recipe(self) -> None:
        g = Inputs("layouts", "")
        for name in LAYOUTS * 10:
            a = g.array((3, 4, 5), layout=name)
            again = Layout.of(a).arrange(np.array(a, order="C"))
            np.testing.assert_array_equal(again, a)
            self.assertEqual(again.flags.c_contiguous, name == "contiguous")
            self.assertEqual(Layout.of(again), Layout.of(a))
