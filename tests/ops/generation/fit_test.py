"""Each sampler of Generator against SciPy's distribution, through the rows that JavaScript calls.

At each of many points, the share of a seeded sample that lies below it must be one that the
distribution would give at least once in ten million times.
"""

import math
import unittest
from typing import Any

import numpy as np
from scipy import stats

from tests.conformance.harness import FULL, call, runner
from tests.conformance.harness.runner import Raised

TAIL = np.array([1e-4, 1e-3, 0.01, 0.03])
LEVELS = np.concatenate([TAIL, np.linspace(0.05, 0.95, 37), 1 - TAIL])
LEAST_CHANCE = 1e-7


def count() -> int:
    return 30_000 if runner().on_gpu else 4_000_000 if FULL else 200_000


def dtypes() -> list[str]:
    return ["float32", "float64"] if runner().has_float64 else ["float32"]


def attempt(method: str, size: Any, **parameters: Any) -> Any:
    generator = runner().call("js.Generator", call(2024), "single")
    return runner().call(f"Generator.{method}", call(generator, size, **parameters), "single")


def draw(method: str, size: Any = None, **parameters: Any) -> np.ndarray:
    result = attempt(method, count() if size is None else size, **parameters)
    assert not isinstance(result, Raised), result
    return result


class FitTest(unittest.TestCase):
    def assert_shares(self, sample: np.ndarray, points: np.ndarray, shares: np.ndarray) -> None:
        self.assertFalse(np.isnan(sample).any())
        self.assertTrue(points.size)
        below = np.searchsorted(np.sort(sample), points, side="right")
        law = stats.binom(sample.size, shares)
        wrong = ~(np.minimum(law.cdf(below), law.sf(below - 1)) > LEAST_CHANCE)
        self.assertFalse(wrong.any(), (points[wrong], below[wrong] / sample.size, shares[wrong]))

    def assert_floats_fit(self, sample: np.ndarray, law: Any) -> None:
        """The points are normal floats. What rounds to one of them counts as below it."""
        limits = np.finfo(sample.dtype)
        points = law.ppf(LEVELS)
        points = points[(abs(points) > limits.tiny * 1e3) & (abs(points) < limits.max)]
        points = points.astype(sample.dtype)
        if sample.dtype == np.float64:  # There the midpoints below cannot be represented.
            points = points[law.cdf(np.nextafter(points, np.inf)) - law.cdf(points) < 1e-9]
        midpoints = (points.astype(float) + np.nextafter(points, np.inf)) / 2
        self.assert_shares(sample, points, law.cdf(midpoints))
        low, high = np.array(law.support(), sample.dtype)
        self.assertTrue(low <= sample.min() and sample.max() <= high)

    def assert_counts_fit(self, sample: np.ndarray, law: Any) -> None:
        self.assertEqual(sample.dtype, np.int64)
        near = law.mean() + law.std() * np.linspace(-5, 5, 81)
        points = np.unique(np.floor(np.maximum(near, 0))).astype(np.int64)
        self.assert_shares(sample, points, law.cdf(points))
        low, high = law.support()
        self.assertTrue(low <= sample.min() and sample.max() <= high)

    def check(self, method: str, law: Any, **parameters: Any) -> None:
        for dtype in dtypes():
            with self.subTest(dtype=dtype, **parameters):
                sample = draw(method, dtype=dtype, **parameters)
                self.assertEqual(sample.dtype, dtype)
                self.assert_floats_fit(sample, law)

    def check_counts(self, method: str, law: Any, **parameters: Any) -> None:
        with self.subTest(**parameters):
            self.assert_counts_fit(draw(method, **parameters), law)

    def test_standard_distributions(self) -> None:
        self.check("random", stats.uniform())
        self.check("standard_normal", stats.norm())
        self.check("standard_cauchy", stats.cauchy())

    def test_scaled_distributions(self) -> None:
        for scale in (1e-25, 2.5, 1e25):
            self.check("exponential", stats.expon(scale=scale), scale=scale)
            self.check("rayleigh", stats.rayleigh(scale=scale), scale=scale)
            placed = {"loc": -2 * scale, "scale": scale}
            self.check("laplace", stats.laplace(**placed), **placed)
            self.check("logistic", stats.logistic(**placed), **placed)
            self.check("gumbel", stats.gumbel_r(**placed), **placed)

    def test_lognormal(self) -> None:
        for mean, sigma in ((1, 0.5), (0, 1e-3), (-20, 30)):
            law = stats.lognorm(sigma, scale=math.exp(mean))
            self.check("lognormal", law, mean=mean, sigma=sigma)

    def test_power_laws(self) -> None:
        for a in (0.01, 1.5, 1e3):
            self.check("weibull", stats.weibull_min(a), a=a)
            self.check("pareto", stats.lomax(a), a=a)

    def test_triangular(self) -> None:
        for mode in (-1, 0.5, 3):
            law = stats.triang((mode + 1) / 4, -1, 4)
            self.check("triangular", law, left=-1, mode=mode, right=3)

    def test_truncated_normal(self) -> None:
        inf = math.inf
        near = [(-2, 2), (-inf, inf), (0, inf), (-1e-6, 2e-6), (0.5, 0.75)]
        for lower, upper in (*near, (5, inf), (-41, -40), (100, inf)):
            self.check("truncated_normal", stats.truncnorm(lower, upper), lower=lower, upper=upper)

    def test_gamma(self) -> None:
        for shape in (1e-3, 0.3, 0.999, 1, 2.5, 100, 1e6):
            self.check("gamma", stats.gamma(shape, scale=2), shape=shape, scale=2)

    def test_chisquare_and_t(self) -> None:
        for df in (0.1, 1, 4.5, 1e6):
            self.check("chisquare", stats.chi2(df), df=df)
            self.check("standard_t", stats.t(df), df=df)

    def test_beta(self) -> None:
        for a, b in ((2, 5), (0.5, 0.5), (1e-3, 2e-3), (0.01, 1e4), (1e5, 1e5), (1e3, 0.5)):
            self.check("beta", stats.beta(a, b), a=a, b=b)

    def test_dirichlet(self) -> None:
        for alpha in ([1, 2, 3], [1e-3, 2e-3, 3e-3], [1e5, 0.25, 1e4]):
            sample = draw("dirichlet", alpha=alpha, dtype=dtypes()[-1])
            np.testing.assert_allclose(sample.sum(-1), 1, rtol=1e-6)
            for part, a in zip(sample.T, alpha, strict=True):
                with self.subTest(alpha=alpha, a=a):
                    law = stats.beta(a, sum(alpha) - a)
                    points = law.ppf(LEVELS)
                    points = np.array([0.5, *points[(points > 1e-30) & (points < 0.999)]])
                    self.assert_shares(part.astype(float), points, law.cdf(points))

    def test_multivariate_normal(self) -> None:
        mean = np.array([1, -2, 0], np.float32)
        cov = np.array([[4, 1.999, 0], [1.999, 1, 0], [0, 0, 1e-8]], np.float32)
        sample = draw("multivariate_normal", mean=mean, cov=cov)
        for way in np.array([[1, 0, 0], [0, 1, 0], [1, -2, 0], [1, 1, 1e4]], float):
            self.assert_floats_fit(sample @ way, stats.norm(mean @ way, np.sqrt(way @ cov @ way)))

    def test_bernoulli(self) -> None:
        for p in (0, 1e-4, 0.3, 0.5, 0.999, 1):
            sample = draw("bernoulli", p=p)
            self.assertEqual(sample.dtype, bool)
            self.assert_counts_fit(sample.astype(np.int64), stats.bernoulli(p))

    def test_geometric(self) -> None:
        for p in (1e-12, 0.01, 0.5, 0.999):
            self.check_counts("geometric", stats.geom(p), p=p)
        self.assertEqual(set(draw("geometric", p=1)), {1})

    def test_poisson(self) -> None:
        for lam in (0, 1e-4, 0.7, 9.99, 10, 14.5, 1000, 2.0**33):
            self.check_counts("poisson", stats.poisson(lam), lam=lam)

    def test_binomial(self) -> None:
        few = [(0, 0.5), (1, 0.3), (7, 0), (7, 1), (19, 0.5), (30, 0.9), (10**12, 2.0**-38)]
        for n, p in (*few, (20, 0.5), (101, 0.1), (1000, 0.73), (2**36, 0.25), (10**9, 2.0**-25)):
            self.check_counts("binomial", stats.binom(n, p), n=n, p=p)

    def test_huge_counts_have_random_last_digits(self) -> None:
        for sample in (draw("poisson", lam=2.0**33), draw("binomial", n=2**36, p=0.25)):
            self.assert_counts_fit(sample % 8, stats.randint(0, 8))

    def test_each_element_has_its_own_parameters(self) -> None:
        values = np.array([0.25, 9.5, 300], np.float32)
        size = (count(), len(values))
        poisson, gamma = draw("poisson", size, lam=values), draw("gamma", size, shape=values)
        binomial = draw("binomial", size, n=512, p=values / 512)
        for i, value in enumerate(values.tolist()):
            self.assert_counts_fit(poisson[:, i], stats.poisson(value))
            self.assert_floats_fit(gamma[:, i], stats.gamma(value))
            self.assert_counts_fit(binomial[:, i], stats.binom(512, value / 512))

    def test_multinomial(self) -> None:
        pvals = [0.5, 0, 2.0**-12, 0.25, 0.25 - 2.0**-12]
        for n in (3, 10**9):
            sample = draw("multinomial", count() // 4, n=n, pvals=pvals)
            self.assertEqual(set(sample.sum(-1)), {n})
            for part, p in zip(sample.T, pvals, strict=True):
                self.assert_counts_fit(part, stats.binom(n, p))
            self.assert_counts_fit(sample[:, 0] + sample[:, 3], stats.binom(n, 0.75))

    def test_the_last_outcome_takes_what_is_left(self) -> None:
        sample = draw("multinomial", count() // 4, n=8, pvals=[0.25, 0])
        self.assert_counts_fit(sample[:, 1], stats.binom(8, 0.75))

    def test_categorical(self) -> None:
        logits = np.array([[0, 1e6], [1, 1e6 + 2], [-np.inf, 1e6], [-6, 0]], np.float32)
        sample = draw("categorical", (count(), 2), logits=logits, axis=0)
        for part, column in zip(sample.T, logits.T.astype(float), strict=True):
            totals = np.cumsum(np.exp(column - column.max()))
            self.assert_shares(part, np.arange(4), totals / totals[-1])
        self.assertNotIn(2, sample[:, 0])

    def test_permuted(self) -> None:
        columns = np.repeat(np.arange(3, dtype=np.int32)[:, None], count(), axis=1)
        sample = draw("permuted", columns, axis=0)
        np.testing.assert_array_equal(np.sort(sample, axis=0), columns)
        orders, which = np.unique(sample[0] * 3 + sample[1], return_inverse=True)
        self.assertEqual(len(orders), 6)
        self.assert_counts_fit(which, stats.randint(0, 6))
        self.assert_counts_fit(draw("permuted", columns)[0].astype(np.int64), stats.randint(0, 3))

    def test_bad_parameters_are_errors(self) -> None:
        bad: dict[str, list[dict[str, Any]]] = {
            "exponential": [{"scale": -1}],
            "laplace": [{"scale": -1}],
            "lognormal": [{"sigma": -1}],
            "weibull": [{"a": -1}, {}],
            "pareto": [{"a": 0}],
            "triangular": [{"left": 0, "mode": 2, "right": 1}, {"left": 1, "mode": 1, "right": 1}],
            "truncated_normal": [{"lower": 1, "upper": 1}],
            "gamma": [{"shape": -1}, {"shape": 1, "scale": -1}, {}],
            "beta": [{"a": 0, "b": 1}, {"a": 1}],
            "standard_t": [{"df": 0}],
            "dirichlet": [{"alpha": [1, -1]}],
            "multivariate_normal": [{"mean": [0, 0], "cov": [[1, 2], [2, 1]]}],
            "bernoulli": [{"p": 1.5}],
            "geometric": [{"p": 0}],
            "poisson": [{"lam": -1}, {"lam": math.nan}, {"lam": 1e19}],
            "binomial": [{"n": -1, "p": 0.5}, {"n": 1, "p": math.nan}],
            "multinomial": [{"n": 1, "pvals": [0.7, 0.7, 0]}, {"n": 1, "pvals": [-0.1, 1]}],
            "categorical": [{"logits": [-math.inf, -math.inf]}],
        }
        for method, calls in bad.items():
            for parameters in calls:
                with self.subTest(method, **parameters):
                    self.assertEqual(attempt(method, 3, **parameters).error, "ValueError")
        self.assertEqual(attempt("gamma", 3, shape=[1, 2]).error, "ShapeError")
        self.assertEqual(attempt("dirichlet", 3, alpha=1).error, "ShapeError")
        self.assertEqual(attempt("gamma", 3, shape=1, dtype="int32").error, "DTypeError")
