"""A typical call of every function, with about a given number of elements in or out."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg
from scipy import special, stats

from tests.conformance.harness import Call, call


class Data:
    """Seeded inputs. Vectors have `n` elements, and matrices as many in `side` rows."""

    def __init__(self, n: int) -> None:
        self.n, self.side = n, math.isqrt(n)
        self.shape = (self.side, self.side)
        self._rng = np.random.default_rng(0)
        self.x, self.y = self._rng.standard_normal((2, n), np.float32)
        self.a, self.b = (v[: self.side**2].reshape(self.shape) for v in (self.x, self.y))
        self.z = self.x + 1j * self.y
        self.short = self.y[: self.side]
        self.unit = self._rng.random(n, np.float32)
        self.positive = self.unit * 9 + 1
        self.gappy = np.where(self.unit < 0.05, np.nan, self.x)
        self.indices = self.integers(n)
        self.labels = self.integers(1000)
        self.i, self.j = (self.integers(1000).astype(np.int32) for _ in range(2))
        self.p, self.q = self.x > 0, self.y > 0
        self.knots = np.sort(self.short)

    def integers(self, high: int) -> np.ndarray:
        return self._rng.integers(high, size=self.n)

    def triples(self, values: np.ndarray) -> np.ndarray:
        return values[: self.n // 3 * 3].reshape(-1, 3)

    @functools.cached_property
    def definite(self) -> np.ndarray:
        """A symmetric, positive definite matrix, whose determinant is near 1."""
        return (self.a + self.a.T) / (4 * self.side) + np.eye(self.side, dtype=np.float32)


def whole(result: Any) -> Any:
    return result


def nothing(result: np.ndarray) -> np.ndarray:
    """For values that are arbitrary. Dtype and shape remain."""
    return np.zeros_like(result)


def magnitudes(factors: Any) -> Any:
    """For factors whose signs are arbitrary."""
    return [np.abs(factor) for factor in factors]


class Workload(NamedTuple):
    make: Callable[[Data], Call]
    numpy: Callable[..., Any]
    compared: Callable[[Any], Any]  # What must agree in the two results.


# A label is a function's name. Further words tell several workloads of one function apart.
WORKLOADS: dict[str, Workload] = {}


def add(
    labels: str,
    make: Callable[[Data], Call],
    numpy: Callable[..., Any] | None = None,
    compared: Callable[[Any], Any] = whole,
) -> None:
    """`labels` are separated by commas. By default the peer is NumPy's function of that name."""
    for label in map(str.strip, labels.split(",")):
        peer = numpy or functools.reduce(getattr, label.split()[0].split("."), np)
        WORKLOADS[label] = Workload(make, peer, compared)


def grid(kind: Any) -> Callable[..., Any]:
    return lambda ranges: kind[tuple(slice(*bounds) for bounds in ranges)]


def on_a_copy(write: Callable[..., None]) -> Callable[..., np.ndarray]:
    """NumPy's way to the new array that weft returns."""

    def peer(a: np.ndarray, *args: Any) -> np.ndarray:
        write(result := a.copy(), *args)
        return result

    return peer


def middle(partitioned: np.ndarray) -> np.ndarray:
    """The only place whose element does not depend on the algorithm."""
    return partitioned[..., partitioned.shape[-1] // 2]


def top_k(x: np.ndarray, k: int) -> np.ndarray:
    """The values alone, which NumPy finds much sooner than their positions."""
    return np.sort(np.partition(x, -k)[..., -k:])[..., ::-1]


RANDOM = np.random.default_rng(1)

add("arange, bartlett, blackman, hamming, hanning, diag_indices", lambda d: call(d.n))
add("add int32, subtract int32, multiply int32", lambda d: call(d.i, d.j))
add("negative int32, absolute int32, square int32", lambda d: call(d.i))
add("power int32, floor_divide int32", lambda d: call(d.i, 3))
add("dot int32", lambda d: call(d.i % 2, d.j % 2))
add("array, copy", lambda d: call(d.x))
add("asfarray", lambda d: call(d.labels), lambda a: np.asarray(a, float))
add("zeros, ones", lambda d: call(d.n, "float32"))
add("full", lambda d: call(d.n, 1.5, "float32"))
add("empty", lambda d: call(d.n, "float32"), compared=nothing)
add("zeros_like, ones_like", lambda d: call(d.x))
add("full_like", lambda d: call(d.x, 1.5))
add("empty_like", lambda d: call(d.x), compared=nothing)
add("eye, identity, tri", lambda d: call(d.side, dtype="float32"))
add("diag, diagflat", lambda d: call(d.short))
add("trace, tril, triu, tril_indices_from, triu_indices_from", lambda d: call(d.a))
add("tril_indices, triu_indices", lambda d: call(d.side))
add("indices", lambda d: call(d.shape))
add("sparse_indices", lambda d: call((d.n, 2)), functools.partial(np.indices, sparse=True))
add("mgrid", lambda d: call([[0, d.side], [0, d.side]]), grid(np.mgrid))
add("ogrid", lambda d: call([[0, d.n], [0, 2]]), grid(np.ogrid))
add("linspace, logspace, geomspace", lambda d: call(1.0, 5.0, d.n))
add(
    "linspace_with_step",
    lambda d: call(1.0, 5.0, d.n),
    functools.partial(np.linspace, retstep=True),
)
add("vander", lambda d: call(d.unit[: d.n // 8], 8))
add("pad", lambda d: call(d.a, 8))
for mode in ("edge", "reflect", "wrap", "linear_ramp", "mean"):
    add(f"pad {mode}", lambda d, mode=mode: call(d.a, 8, mode))
add("rand", lambda d: call(d.n, "float32"), RANDOM.random, nothing)
add("randn", lambda d: call(d.n, "float32"), RANDOM.standard_normal, nothing)
add("randint", lambda d: call(0, 1000, d.n), RANDOM.integers, nothing)

add("isfinite, isinf, isnan, signbit, isneginf, isposinf, nan_to_num", lambda d: call(d.gappy))
add("equal, not_equal, less, less_equal, greater, greater_equal", lambda d: call(d.x, d.y))
add("logical_and, logical_or, logical_xor", lambda d: call(d.p, d.q))
add("logical_not, all, any, count_nonzero, nonzero, flatnonzero", lambda d: call(d.p))
add("all throughout", lambda d: call(d.positive > 0))
add("sometrue", lambda d: call(d.positive < 0), np.any)
add("allclose, isclose, array_equal, array_equiv", lambda d: call(d.x, d.x.copy()))
add("isin", lambda d: call(d.indices, d.integers(d.n)))
add("isin floats", lambda d: call(d.x, d.x[::100].copy()))
add("isin few", lambda d: call(d.labels, [3, 141, 592, 653]))
add("in1d", lambda d: call(d.indices, d.indices[: d.side]), np.isin)

add("append", lambda d: call(d.x, d.y))
add("concatenate, stack, hstack, vstack, dstack, column_stack", lambda d: call([d.x, d.y]))
add("roll", lambda d: call(d.a, 5, 1))
add("repeat", lambda d: call(d.x[: d.n // 4], 4))
add("repeat counts", lambda d: call(d.x, d.integers(3)))
add("tile", lambda d: call(d.short, d.side))
add("size, array_str", lambda d: call(d.x))
add("sort, median", lambda d: call(d.x))
add("sort rows", lambda d: call(d.a))
add("argsort", lambda d: call(np.argsort(d.x).astype(np.float32)))
add("take", lambda d: call(d.x, d.indices))
add("take wrap", lambda d: call(d.x, d.indices - d.side, mode="wrap"))
add("take_along_axis", lambda d: call(d.a, d.integers(d.side)[: d.a.size].reshape(d.shape)))
add("choose", lambda d: call(d.integers(3), [d.x, d.y, d.unit]))
add("unravel_index", lambda d: call(d.integers(d.a.size), d.shape))
add("ravel_multi_index", lambda d: call([d.integers(d.side), d.integers(d.side)], d.shape))
add("unique", lambda d: call(d.x))
add("unique labels, unique_all, unique_counts, unique_inverse", lambda d: call(d.labels))
add("unique rows", lambda d: call(d.labels[: d.n // 8 * 8].reshape(-1, 8) % 3, axis=0))
add("argwhere", lambda d: call(d.a > 0))
add("where", lambda d: call(d.p, d.x, d.y))
add("select", lambda d: call([d.p, d.q], [d.x, d.y]))

add("add, subtract, multiply, copysign, arctan2, hypot", lambda d: call(d.x, d.y))
add("logaddexp, logaddexp2, maximum, minimum, fmax, fmin, heaviside", lambda d: call(d.x, d.y))
add("divide, true_divide", lambda d: call(d.x, d.positive))
add("floor_divide, remainder, fmod, divmod", lambda d: call(d.x * 100, d.positive))
add("floor_divide integers, remainder integers", lambda d: call(d.indices, 7))
add("power, float_power", lambda d: call(d.positive, d.x))
add("negative, positive, absolute, abs, sign, square, cbrt", lambda d: call(d.x))
add("exp, exp2, expm1, sin, cos, arctan, sinh, cosh, tanh, arcsinh", lambda d: call(d.x))
add("deg2rad, radians, rad2deg, floor, ceil, trunc, rint", lambda d: call(d.x))
add("fix", lambda d: call(d.x), np.trunc)
add("erf", lambda d: call(d.x), special.erf)
add("reciprocal, sqrt, log, log2, log10, log1p, arccosh", lambda d: call(d.positive))
add("tan, arcsin, arccos, arctanh", lambda d: call(d.unit))
add("around, round", lambda d: call(d.x, 2))
add("clip", lambda d: call(d.x, -1, 1))
add("gcd, lcm, bitwise_and, bitwise_or, bitwise_xor", lambda d: call(d.indices, d.labels))
add("left_shift, right_shift", lambda d: call(d.indices, d.integers(16)))
add("invert", lambda d: call(d.indices))

add("sum, mean, var, std, max, min, amax, amin, ptp, argmax, argmin", lambda d: call(d.positive))
add("nansum, nanmean, nanvar, nanstd, nanmax, nanmin, nancumsum", lambda d: call(d.gappy))
add("prod, cumprod", lambda d: call(1 + d.x / d.side))
add("cumsum, diff, ediff1d, gradient", lambda d: call(d.x))
add("unwrap", lambda d: call(d.positive * 3 // 1))
add("trapz", lambda d: call(d.positive), np.trapezoid)
add("norm", lambda d: call(d.x), np.linalg.norm)
add("average", lambda d: call(d.positive, weights=d.unit))
add(
    "average_with_weights",
    lambda d: call(d.positive, weights=d.unit),
    functools.partial(np.average, returned=True),
)
add("quantile", lambda d: call(d.x, [0.25, 0.5, 0.75]))
add("percentile", lambda d: call(d.x, 90))
add("cov, corrcoef", lambda d: call(d.x[: d.n // 16 * 16].reshape(16, -1)))
add("bincount", lambda d: call(d.labels))
add("histogram, histogram_bin_edges", lambda d: call(d.x, 100))
add("histogram edges", lambda d: call(d.x, d.knots))
add("histogram_bin_edges auto", lambda d: call(d.x, "auto"))
add("histogram2d", lambda d: call(d.x, d.y, 32))
add("histogramdd", lambda d: call(d.triples(d.x)))
add("searchsorted", lambda d: call(d.knots, d.x))
add("digitize", lambda d: call(d.x, d.knots))
add("interp", lambda d: call(d.x, d.knots, np.sin(d.knots)))
add("interp sorted", lambda d: call(np.sort(d.x), d.knots, np.sin(d.knots)))
add("convolve, correlate", lambda d: call(d.x, d.y[:64]))
add("convolve short", lambda d: call(d.x, d.y[:5]))
add("polyadd, polysub", lambda d: call(d.x, d.y))
add("polymul", lambda d: call(d.x, d.y[:16]))
add("polyder, polyint", lambda d: call(d.x))
add("polyval", lambda d: call(d.y[:8], d.x))
add("matmul, dot, inner", lambda d: call(d.a, d.b))
add("tensordot", lambda d: call(d.a, d.a))
add("dot vectors", lambda d: call(d.unit, d.positive))
add("outer", lambda d: call(d.short, d.short))
add("kron", lambda d: call(d.a[: d.side // 16, : d.side // 16].copy(), d.b[:16, :16].copy()))
add("cross", lambda d: call(d.triples(d.x), d.triples(d.y)))
add("einsum", lambda d: call("ij,ij->i", [d.a, d.b]), lambda text, arrays: np.einsum(text, *arrays))
add("matrix_power", lambda d: call(d.a, 3), np.linalg.matrix_power)
add("multi_dot", lambda d: call([d.a, d.b, d.short]), np.linalg.multi_dot)
add("promote_types", lambda d: call("int32", "float32"))
add("result_type", lambda d: call([d.x, d.labels]), lambda arrays: np.result_type(*arrays))

add("complex", lambda d: call(d.x, d.y), lambda real, imag: real + 1j * imag)
add("conj, conjugate, angle, iscomplex, isreal, iscomplexobj, isrealobj", lambda d: call(d.z))
add("real_if_close, sort_complex, exp complex, abs complex, sum complex", lambda d: call(d.z))
add("multiply complex, divide complex", lambda d: call(d.z, d.z[::-1].copy()))
add("fft.fft, fft.ifft, fft.irfft, fft.hfft", lambda d: call(d.z, d.n))
add("fft.rfft, fft.ihfft, fft.fftshift, fft.ifftshift", lambda d: call(d.x))
add(
    "fft.fft2, fft.ifft2, fft.fftn, fft.ifftn, fft.irfft2, fft.irfftn",
    lambda d: call(d.a + 1j * d.b),
)
add("fft.rfft2, fft.rfftn", lambda d: call(d.a))
add("fft.fftfreq, fft.rfftfreq", lambda d: call(d.n))

add("partition", lambda d: call(d.x, d.n // 2), compared=middle)
add("partition rows", lambda d: call(d.a, d.side // 2), compared=middle)
add("argpartition", lambda d: call(np.argsort(d.x).astype(np.float32), d.n // 2), compared=middle)
for label, k in (("top_k", 5), ("top_k thousand", 1000)):
    add(label, lambda d, k=k: call(d.x, k), top_k, lambda r: r[0] if isinstance(r, tuple) else r)
add("lexsort", lambda d: call([d.x, d.labels]))
add("union1d, intersect1d, setxor1d, setdiff1d", lambda d: call(d.indices, d.integers(d.n)))
add(
    "intersect1d_with_indices",
    lambda d: call(d.indices, d.integers(d.n)),
    functools.partial(np.intersect1d, return_indices=True),
)
add("unique_values", lambda d: call(d.x), compared=np.sort)
add("concat", lambda d: call([d.x, d.y]))
add("block", lambda d: call([[d.a, d.b], [d.b, d.a]]))
add("compress, extract", lambda d: call(d.p, d.x))
add("delete", lambda d: call(d.x, 5))
add("delete many", lambda d: call(d.x, d.indices[: d.side]))
add("insert", lambda d: call(d.x, 5, 1.5))
add("insert many", lambda d: call(d.x, d.indices[: d.side], d.short))
add("resize", lambda d: call(d.short, d.n))
add("trim_zeros", lambda d: call(np.pad(d.x, 8)))
add("broadcast_shapes", lambda d: call([d.shape, (1,)]), lambda args: np.broadcast_shapes(*args))
add("diag_indices_from", lambda d: call(d.a))
add("packbits", lambda d: call(d.p))
add("unpackbits", lambda d: call(np.packbits(d.p)))
add("put", lambda d: call(d.x, d.indices, d.y), on_a_copy(np.put))
add("put_along_axis", lambda d: call(d.a, np.argsort(d.b), d.b, 1), on_a_copy(np.put_along_axis))
add("putmask", lambda d: call(d.x, d.p, d.y), on_a_copy(np.putmask))
add("place", lambda d: call(d.x, d.p, d.short), on_a_copy(np.place))
add("fill_diagonal", lambda d: call(d.a, 1.5), on_a_copy(np.fill_diagonal))
add("frombuffer", lambda d: call(d.x.view(np.uint8), "float32"))
add("from_strings", lambda d: call(d.labels.astype(str).tolist()), np.array)
add("acos, asin, atanh", lambda d: call(d.unit))
add("acosh", lambda d: call(d.positive))
add("asinh, atan, degrees, fabs, frexp, modf, spacing", lambda d: call(d.x))
add("atan2, nextafter", lambda d: call(d.x, d.y))
add("mod", lambda d: call(d.x * 100, d.positive))
add("pow", lambda d: call(d.positive, d.x))
add("ldexp", lambda d: call(d.x, d.i % 20))
add("bitwise_count, bitwise_invert, bitwise_not", lambda d: call(d.indices))
add("bitwise_left_shift, bitwise_right_shift", lambda d: call(d.indices, d.integers(16)))
add("nanargmax, nanargmin, nanmedian", lambda d: call(d.gappy))
add("nanprod, nancumprod", lambda d: call(1 + d.gappy / d.side))
add("nanquantile, nanpercentile", lambda d: call(d.gappy, 0.75))
add("cumulative_sum, trapezoid", lambda d: call(d.positive))
add("cumulative_prod", lambda d: call(1 + d.x / d.side))
add("vdot", lambda d: call(d.unit, d.positive))
add("vecdot", lambda d: call(d.a, d.b))
add("vecdot triples", lambda d: call(d.triples(d.x), d.triples(d.y)))
add("matvec", lambda d: call(d.a, d.short))
add("vecmat", lambda d: call(d.short, d.a))
add("poly", lambda d: call(d.short / d.side))
add("polydiv", lambda d: call(d.x[: 2 * d.side], np.append(np.float32(1), d.short / d.side)))
add("can_cast", lambda d: call("int32", "float32"))
add("isdtype", lambda d: call(d.x.dtype, "numeric"))
add("finfo", lambda d: call("float32"), lambda t: [np.finfo(t).bits], lambda r: r[0])
add("iinfo", lambda d: call("int64"), lambda t: [np.iinfo(t).bits], lambda r: r[0])


def add_special(names: str, make: Callable[[Data], Call]) -> None:
    for name in names.split():
        add(f"special.{name}", make, getattr(special, name))


add("i0, sinc", lambda d: call(d.x))
add("kaiser", lambda d: call(d.n, 8.6))
add_special("erfc ndtr log_ndtr expit i0e i1e", lambda d: call(d.x))
add_special("gamma gammaln digamma", lambda d: call(d.positive))
add_special("erfinv ndtri logit", lambda d: call(d.unit))
add_special("ndtri_exp", lambda d: call(-d.positive))
add_special("betaln xlogy xlog1py", lambda d: call(d.positive, d.unit))


def add_sampler(
    label: str, peer: Callable[..., Any] | None = None, width: int = 1, **parameters: Any
) -> None:
    """Each of the draws has `width` numbers."""
    draw = peer or getattr(RANDOM, label.split()[0])
    add(
        f"Generator.{label}",
        lambda d: call(d.n // width, **parameters),
        lambda size, **given: draw(size=size, **given),
        nothing,
    )


for plain in (
    "uniform",
    "normal",
    "random",
    "standard_normal",
    "lognormal",
    "exponential",
    "rayleigh",
    "laplace",
    "logistic",
    "gumbel",
    "standard_cauchy",
):
    add_sampler(plain)
add_sampler("weibull", a=1.5)
add_sampler("pareto", a=1.5)
add_sampler("triangular", left=0.0, mode=1.0, right=3.0)
add_sampler("gamma", shape=2.5)
add_sampler("chisquare", df=3.0)
add_sampler("standard_t", df=5.0)
add_sampler("beta", a=2.0, b=3.0)
add_sampler("geometric", p=0.2)
add_sampler("poisson", lam=3.0)
add_sampler("poisson large", lam=300.0)
add_sampler("binomial", n=10, p=0.3)
add_sampler("binomial large", n=1000, p=0.3)
add_sampler("dirichlet", width=4, alpha=np.arange(1.0, 5.0))
add_sampler("multinomial", width=4, n=50, pvals=np.full(4, 0.25))
add_sampler("multivariate_normal", width=4, mean=np.zeros(4), cov=np.eye(4) + 1)
add_sampler("bernoulli", lambda size, p: RANDOM.random(size) < p, p=0.3)
add_sampler(
    "categorical",
    lambda size, logits: RANDOM.choice(logits.size, size, p=special.softmax(logits)),
    logits=np.linspace(0, 1, 10),
)
add_sampler(
    "truncated_normal",
    lambda size, lower, upper: stats.truncnorm.rvs(lower, upper, size=size),
    lower=-2.0,
    upper=2.0,
)
add("Generator.integers", lambda d: call(0, 1000, d.n), RANDOM.integers, nothing)
add("Generator.choice", lambda d: call(d.short, d.n), RANDOM.choice, nothing)
add("Generator.permutation", lambda d: call(d.x), RANDOM.permutation, nothing)
add("Generator.permuted", lambda d: call(d.a, axis=1), RANDOM.permuted, nothing)

add("linalg.cholesky, linalg.det, linalg.slogdet, linalg.inv", lambda d: call(d.definite))
add("linalg.eigvalsh, linalg.matrix_rank, linalg.pinv", lambda d: call(d.definite))
add("linalg.solve, linalg.lstsq", lambda d: call(d.definite, d.short))
add("linalg.norm, linalg.svdvals", lambda d: call(d.a))
add("linalg.matrix_power", lambda d: call(d.a, 3))
add("linalg.qr", lambda d: call(d.definite), compared=magnitudes)
add("linalg.qr_r", lambda d: call(d.definite), functools.partial(np.linalg.qr, mode="r"), np.abs)
add(
    "linalg.qr_raw",
    lambda d: call(d.definite),
    functools.partial(np.linalg.qr, mode="raw"),
    magnitudes,
)
add("linalg.eigh", lambda d: call(d.definite), compared=lambda result: result[0])
add("linalg.svd", lambda d: call(d.a), compared=lambda result: result[1])
add("linalg.eig", lambda d: call(d.definite), compared=lambda result: np.sort(result[0].real))
add("linalg.eigvals", lambda d: call(d.definite), compared=lambda result: np.sort(result.real))
add("linalg.expm", lambda d: call(d.definite), scipy.linalg.expm)
add("linalg.solve_triangular", lambda d: call(d.definite, d.b), scipy.linalg.solve_triangular)
add(
    "linalg.cho_solve",
    lambda d: call(d.definite, d.b),
    lambda c, b: scipy.linalg.cho_solve((c, False), b),
)
add("linalg.tensorsolve", lambda d: call(d.definite, d.short))
add("linalg.tensorinv", lambda d: call(d.definite, 1))
add("linalg.cond, linalg.trace, linalg.diagonal", lambda d: call(d.definite))
add("linalg.matrix_norm, linalg.vector_norm, linalg.matrix_transpose", lambda d: call(d.a))
add("linalg.matmul, linalg.tensordot, linalg.vecdot", lambda d: call(d.a, d.b))
add("linalg.multi_dot", lambda d: call([d.a, d.b, d.short]))
add("linalg.outer", lambda d: call(d.short, d.short))
add("linalg.cross", lambda d: call(d.triples(d.x), d.triples(d.y)))
add("polyfit", lambda d: call(d.x, d.y, 2, 1e-7), compared=lambda result: result.astype(np.float32))
add(
    "roots",
    lambda d: call(d.positive[: d.side // 20]),
    compared=lambda result: np.sort(abs(result)),
)
