#include "weft/tests/graph/walk/samples.h"

#include <algorithm>
#include <ranges>
#include <string_view>

namespace weft::testing {
namespace {

namespace registry = detail::registry;

// Every one of the calls, which `|` separates, is made of every one of the functions. A `*`
// stands for the calls that are made from the function's parameters.
struct Entry {
  std::string_view functions;
  std::string_view calls;
  Limit limit = Limit::kNone;
};

// clang-format off
constexpr Entry kEntries[] = {
    // Generation.
    {"arange", "5|0.5, 2.0, 0.25"},
    {"arange", "p(), 3.0|p(), g(), p(1)", Limit::kShapeFromData},
    {"array", "x(2,3)|[x(3),x(3)]|[[x(),1.0],[2,x()]], ndmin=3"},
    {"zeros ones indices sparse_indices", "[2,3]"},
    {"rand randn", "[2,3]", Limit::kRandom},
    {"empty", "[2,3]", Limit::kUnspecifiedValues},
    {"empty_like", "x(2,3)", Limit::kUnspecifiedValues},
    {"full", "[2,3], x()|[2,3], x(3)"},
    {"randint", "0, 9, [2,3]|i(3), 900", Limit::kRandom},
    {"bartlett blackman hamming hanning", "4"},
    {"diag_indices eye identity tri tril_indices triu_indices", "4"},
    {"diag diagflat", "x(3)|x(3), -1|x(3,4), 1"},
    {"diagonal trace", "x(3,4)|x(2,3,3), 1, 2, 1"},
    {"tril triu tril_indices_from triu_indices_from", "x(3,4)|x(3,4), 1"},
    {"vander", "x(3)|x(3), 4, increasing=True"},
    {"geomspace", "p(), g(), 4|p(2), g(), 4, endpoint=False, axis=1"},
    {"linspace linspace_with_step logspace", "x(), x(), 4|x(2), x(), 4, endpoint=False, axis=1"},
    {"logspace", "x(), x(), 3, base=g(2)"},
    {"ix_", "[i(2),i(3)]"},
    {"ix_", "[b(4),i(3)]", Limit::kShapeFromData},
    {"meshgrid", "[x(2),x(3)]|[x(2),x(3)], sparse=True, indexing='ij'"},
    {"mgrid ogrid", "[[0,3],[0.0,1.0,0.25]]"},
    {"mgrid ogrid", "[[p(),3.0,p()],[0,2]]", Limit::kShapeFromData},
    {"pad", "x(2,3), 1|x(2,3), [[1,2],[0,1]], constant_values=x(2)|x(2,3), 2, 'edge'|"
            "x(2,3), 2, 'linear_ramp', end_values=x(2)|x(2,3), 1, 'maximum'|x(2,3), 1, 'mean'|"
            "x(2,3), 1, 'minimum', stat_length=2|x(2,3), 1, 'median'|x(2,3), 4, 'wrap'|"
            "x(2,3), 4, 'reflect'|x(2,3), 4, 'reflect', reflect_type='odd'|x(2,3), 4, 'symmetric'|"
            "x(2,3), 4, 'symmetric', reflect_type='odd'"},
    {"pad", "x(2,3), 1, 'empty'", Limit::kUnspecifiedValues},

    // Manipulation.
    {"append", "x(2,3), x(2)|x(2,3), x(1,3), 0"},
    {"apply_along_axis apply_over_axes", "x(2,3,2), 1"},
    {"piecewise", "x(5)"},
    {"array_split", "x(5,2), 3"},
    {"split array_split dsplit hsplit vsplit", "x(2,2,4), 2|x(2,2,4), [1]"},
    {"atleast_1d atleast_2d atleast_3d", "x()|[x(2),x(2,3)]"},
    {"broadcast_arrays", "[x(2,1),x(3)]"},
    {"broadcast_to", "x(2,1), [2,2,3]"},
    {"sliding_window_view", "x(5), 3|x(3,4), [2,2]"},
    {"choose", "i(2,3), [x(3),x(2,1),x()]|i(3), [x(3),x(3)], 'wrap'|i(3), [x(3),x(3)], 'clip'"},
    {"column_stack concatenate dstack hstack stack vstack", "[x(3),x(3)]|[x(2,3),x(2,3)]"},
    {"concatenate", "[x(2,1),x(2,3)], -1|[x(2,1),x(3)], None"},
    {"stack", "[x(2,3),x(2,3)], -1"},
    {"expand_dims", "x(2,3), [0,2]"},
    {"squeeze", "x(1,3,1)|x(1,3,1), 2"},
    {"moveaxis swapaxes", "x(2,3,2), 0, -1"},
    {"rollaxis", "x(2,3,2), 2"},
    {"transpose", "x(2,3)|x(2,3,2), [1,2,0]"},
    {"reshape", "x(2,3), [3,-1]"},
    {"repeat", "x(2,3), 2|x(2,3), 3, 1|x(2,3), [1,0,2], 1"},
    {"repeat", "x(2,3), i(3), 1", Limit::kShapeFromData},
    {"tile", "x(2,3), 2|x(3), [2,2]"},
    {"roll", "x(2,3), 2|x(2,3), [1,-1], [0,1]"},
    {"rot90", "x(2,3)|x(2,3,2), 3, [2,1]"},
    {"select", "[b(2,3),b(3)], [x(3),x(2,3)], x()"},
    {"sort argsort", "x(2,4)|x(4,2), 0|x(2,3), None|x(2,4), descending=True"},
    {"take", "x(2,3), i(4)|x(2,3), i(2,2), 1|x(2), i(4), mode='wrap'|x(2), i(4), mode='clip'"},
    {"take_along_axis", "x(2,3), i(2,4)|x(3,2), i(4,1), 0|x(2,3), i(4), None"},
    {"unique unique_all unique_counts unique_inverse", "x(5)|i(5)", Limit::kShapeFromData},
    {"unique", "x(3,2), axis=0", Limit::kShapeFromData},
    {"unravel_index", "i(4), [2,2]"},
    {"where", "b(2,3), x(3), x(2,1)|x(3), x(3), 0.5"},
    {"where argwhere flatnonzero nonzero", "b(2,3)|x(3)", Limit::kShapeFromData},

    // Selection, sets, edits and writes.
    {"partition argpartition", "x(2,4), 1|x(5,2), [0,3], 0"},
    {"top_k", "x(2,4), 2|x(5,2), 3, 0|x(67), 1|x(3), 0"},
    {"lexsort", "[x(5),i(5)]|[x(3,2),b(3,2)], 0"},
    {"union1d intersect1d intersect1d_with_indices setxor1d setdiff1d", "x(4), x(3)|i(4), i(2)", Limit::kShapeFromData},
    {"unique_values trim_zeros", "x(5)", Limit::kShapeFromData},
    {"block", "[[x(2,2),x(2,1)],[x(2),x()]]"},
    {"concat", "[x(2,1),x(2,3)], -1"},
    {"resize", "x(2,3), [4,2]|x(5), 3"},
    {"broadcast_shapes", "[[2,1],[3]]"},
    {"diag_indices_from", "x(3,3)"},
    {"compress", "[1,0,1], x(2,3), 1"},
    {"extract", "[1,0,1], x(2,3)"},
    {"compress extract", "b(4), x(4)", Limit::kShapeFromData},
    {"delete", "x(2,3), 1, 1|x(2,3), [0,4]|x(3,2), i(), 0"},
    {"delete", "x(5), i(2)", Limit::kShapeFromData},
    {"insert", "x(2,3), 1, x(2), 1|x(4), [3,0], x(2)|x(2,2), i(3), x(3), 1|x(3), i(), x(2)"},
    {"put", "x(2,3), i(4), x(3)|x(2), i(3), x(), 'wrap'"},
    {"put_along_axis", "x(2,3), i(2,2), x(2), 1"},
    {"putmask place", "x(2,3), b(2,3), x(2)"},
    {"fill_diagonal", "x(3,3), x(2)|x(5,2), x(), True"},
    {"packbits", "b(2,11), 1|i(9)"},
    {"unpackbits", "u(2,2), 1|u(3), count=5"},
    {"frombuffer", "i(2), 'uint8'", Limit::kShapeFromData},
    {"fromfunction", "x(3)"},
    {"mask_indices", "3"},

    // NaN left out, the parts of floats, and dtypes.
    {"nanprod nancumprod nanmedian nanargmax nanargmin", "n(3,3)|n(3,3), 0|x(2,4), -1"},
    {"nanquantile", "n(5), p()|n(2,4), p(2), 1|n(5), p(2), method='nearest'|n(2,5), p(2), 1, method='inverted_cdf', weights=p(5)"},
    {"nanpercentile", "n(2,4), [30,80], 1"},
    {"cumulative_sum cumulative_prod", "x(4)|x(2,3), axis=1, include_initial=True"},
    {"acos asin atanh", "p(2,3)"},
    {"acosh", "g(2,3)"},
    {"pow", "g(2,3), x(3)"},
    {"trapezoid", "x(2,4), s(4)"},
    {"bitwise_count bitwise_invert bitwise_not", "i(3)"},
    {"bitwise_left_shift bitwise_right_shift", "i(2,3), i(3)"},
    {"ldexp", "x(2,3), i(3)"},
    {"vdot", "x(2,3), x(3,2)"},
    {"vecdot matvec", "x(2,3), x(3)|x(2,2,3), x(2,3)"},
    {"vecmat", "x(3), x(3,2)|x(2,3), x(2,3,2)"},
    {"poly", "x(4)"},
    {"polydiv", "x(5), g(3)", Limit::kShapeFromData},
    {"can_cast isdtype", "'int8', 'float32'"},
    {"finfo", "'float32'", Limit::kNoNumbers},
    {"iinfo", "'int16'"},
    {"from_strings", "['a','bc']", Limit::kNoNumbers},

    // Elementwise functions that have a domain, or treat NaN apart.
    {"arccos arcsin arctanh log log10 log1p log2 sqrt tan", "p(2,3)"},
    {"arccosh", "g(2,3)"},
    {"power float_power", "g(2,3), x(3)|x(2,3), 3|x(2,3), -2|x(2,3), i(3)|2.0, x(3)"},
    {"bitwise_and bitwise_or bitwise_xor gcd lcm left_shift right_shift", "i(2,3), i(3)"},
    {"invert", "i(3)|b(3)"},
    {"fmax fmin", "x(2,3), x(3)|n(3), x(3)|x(3), n(3)"},
    {"nan_to_num isnan isfinite", "n(2,3)"},
    {"clip", "x(2,3), -0.9, p(3)|x(2,3), x(3), None|x(2,3), x(3), x(2,1)"},
    {"around round", "x(2,3)|x(2,3), 1"},
    {"heaviside", "x(2,3), x(3)|i(6), x(6)"},
    {"isin in1d", "i(2,3), i(2)|x(3), x(40), invert=True"},

    // Reductions and statistics.
    {"sum nansum prod max min amax amin nanmax nanmin",
     "x(2,3)|x(2,3,2), 1|x(2,3,2), [0,2], keepdims=True|x(2,3), 0, initial=x()"},
    {"nansum nanmax nanmin nanmean nanvar nanstd nancumsum", "n(3,3)|n(3,3), 0|x(2,3), -1"},
    {"prod cumprod", "e(2,2), 1|x(5)|x(3,2), 0"},
    {"var std nanvar nanstd",
     "x(2,3)|x(2,3,2), [0,2], ddof=1, keepdims=True|x(2,3), 1, mean=x(2,1)"},
    {"average average_with_weights", "x(2,3)|x(2,3), weights=p(2,3)|x(2,3), 1, weights=p(3)"},
    {"cov", "x(4)|x(2,4), x(4), bias=True|x(4,2), rowvar=False, aweights=p(4)|"
            "x(2,4), fweights=[1,2,1,3], aweights=p(4)"},
    {"corrcoef", "x(3,4)|x(4), x(4)|x(4,2), rowvar=False"},
    {"quantile", "x(5), p()|x(2,4), p(2), 1|x(2,2,2), 0.3, [0,2], keepdims=True|"
                 "x(5), p(2), method='lower'|x(5), p(2), method='higher'|"
                 "x(5), p(2), method='nearest'|x(5), p(2), method='midpoint'|"
                 "x(5), p(2), method='inverted_cdf'|x(5), p(2), method='averaged_inverted_cdf'|"
                 "x(5), p(2), method='closest_observation'|x(5), p(2), method='hazen'|"
                 "x(5), p(2), method='interpolated_inverted_cdf'|x(5), p(2), method='weibull'|"
                 "x(5), p(2), method='median_unbiased'|x(5), p(2), method='normal_unbiased'|"
                 "x(2,5), p(2), 1, method='inverted_cdf', weights=p(5)"},
    {"percentile", "x(5), g(2)|x(2,4), [30,80], 1"},
    {"bincount", "i(6)|i(6), weights=x(6), minlength=4", Limit::kShapeFromData},
    {"histogram histogram_bin_edges", "x(8), 3|x(8), s(4), weights=p(8)|x(8), 3, range=[-1,1]"},
    {"histogram histogram_bin_edges", "x(8), 'auto'", Limit::kShapeFromData},
    {"histogram", "x(8), 3, density=True, weights=p(8)"},
    {"histogram2d", "x(6), x(6), 2, weights=p(6)|x(16), x(16), [s(3),s(4)], density=True"},
    {"histogramdd", "x(6,2), 2, weights=p(6)|[x(6),x(6)], [2,s(3)], density=True, weights=p(6)"},
    {"searchsorted", "s(5), x(2,3)|s(5), x(3), 'right'|s(3), x(3), sorter=[0,1,2]"},
    {"digitize", "x(2,3), s(4)|x(3), s(4), right=True"},
    {"ravel_multi_index", "[i(4),i(4)], [3,3]|[i(4),i(4)], [2,2], ['wrap','clip']"},
    {"promote_types", "'int8', 'float32'"},
    {"result_type", "[x(2),'int8']"},

    // Calculus, polynomials and products.
    {"diff", "x(2,4)|x(4,2), 2, 0|x(2,3), prepend=x(), append=x(2,1)"},
    {"ediff1d", "x(2,3)|x(3), to_begin=x(), to_end=x(2)"},
    {"gradient", "x(3,4)|x(3,4), [p(),s(4)], edge_order=2|x(4), s(4)|x(3,4), p(), axis=1"},
    {"trapz", "x(2,4)|x(2,4), s(4)|x(3,2), x(3,2), axis=0|x(4), dx=p()"},
    {"unwrap", "x(2,4)|x(5,2), axis=0, period=g()|x(5), discont=1.5, period=2.0"},
    {"interp", "x(6), s(4), x(4)|x(8), s(2), x(2), left=x(), right=x()|"
               "x(6), s(3), x(3), period=2.5|x(2), s(4), x(4)|x(), s(3), x(3)|x(0), s(3), x(3)"},
    {"convolve correlate", "x(5), x(3), 'full'|x(5), x(2), 'same'|x(3), x(5), 'valid'"},
    {"polyadd polysub polyval", "x(4), x(2)"},
    {"polymul", "x(3), x(2)", Limit::kShapeFromData},
    {"polyder polyint", "x(4)|x(4), 2"},
    {"polyint", "x(3), 2, x(2)"},
    {"dot matmul", "x(2,3), x(3,2)|x(3), x(3)|x(2,3), x(3)|x(3), x(3,2)|x(2,2,3), x(1,3,2)"},
    {"dot inner kron outer", "x(), x(3)|x(2,2), x(2,2)"},
    {"cross", "x(2,3), x(3)|x(3,2), x(3,2), axis=0"},
    {"tensordot", "x(2,2,3), x(2,3)|x(2,3), x(2,2), [[0],[1]]|x(2), x(3), 0"},
    {"multi_dot", "[x(2),x(2,3),x(3,2),x(2,3)]"},
    {"matrix_power linalg.matrix_power", "x(2,2), 0|x(2,3,3), 3"},
    {"einsum", "'ij,jk', [x(2,3),x(3,2)]|'ii->i', [x(3,3)]|'iij', [x(2,2,3)]|"
               "'...i,i,...j->...j', [x(2,3),x(3),x(1,2)]|'ij,ij->', [x(2,3),x(2,3)]"},
    {"norm linalg.norm", "x(2,3)|x(4), 0|x(4), 1|x(4), 3|x(4), -1.5|x(4), inf|x(4), -inf|"
                         "x(2,3), 2, 1, keepdims=True|x(2,3), 'fro'|x(2,3), 1|x(2,3), -1|"
                         "x(2,3), inf|x(2,3,2), -inf, [2,0]"},

    // Smooth functions at zeros, ties and even steps, where their parts may have corners.
    {"arcsinh arctan cos cosh erf expm1 sin sinh square tanh mean cumsum nn.sigmoid "
     "nn.softmax nn.log_softmax nn.logsumexp", "*|e(2,3)"},
    {"arcsin arctanh log1p tan", "o(2)"},
    {"logaddexp logaddexp2 multiply", "*|e(2,3), o(3)|e(2,3), e(2,3)"},
    {"arctan2 hypot divide", "*|o(3), p(3)"},
    {"arctan2 hypot", "x(3), o(3)"},
    {"power float_power", "o(3), [0,1,2]|e(2,2), 4|g(2), o(2)"},
    {"var nanvar cov nn.gelu prod cumprod", "o(2,3)"},
    {"vander", "a(4)"},
    {"polyval", "x(3), a(3)|o(3), x(2)"},
    {"linspace logspace", "o(2), o(2), 4"},
    {"gradient", "x(5), a(5)|x(4), a(4), edge_order=2"},
    {"trapz", "x(4), a(4)"},
    {"interp", "p(3), a(2), o(2)"},
    {"pad", "o(3), 2, 'linear_ramp', end_values=o(2)"},
    {"nn.softmax_cross_entropy", "o(2,3), i(2)|o(2,3), e(2,3)"},

    // No axes, and no elements.
    {"add subtract maximum kron outer", "*|x(), x()|x(0,3), x(3)|i(3), x(2,1)"},
    {"copy exp flip ravel", "*|x()|x(2,0)"},
    {"sum prod cumsum cumprod nansum sort norm linalg.norm",
     "x(2,0)|x(0,2), axis=1|x(1,1), axis=0"},
    {"sum prod max mean var median cumsum cumprod", "x()"},
    {"median", "*|x(5)|x(2,1), 1"},
    {"dot matmul", "x(2,0), x(0,3)|x(0,2), x(2)"},
    {"concatenate", "[x(0,2),x(3,2),i(1,2)]"},
    {"take", "x(3), i(0)|x(3), i()"},
    {"tile repeat", "x(3), 0|x(), 2"},
    {"diff", "x(1)|x(0)"},
    {"linalg.solve", "d(2,2), x(2,0)|d(0,2,2), x(2)"},
    {"linalg.det linalg.eigvalsh linalg.svdvals linalg.qr_r linalg.cholesky",
     "d(0,0)|d(1,1)|d(0,2,2)"},

    // Linear algebra.
    {"linalg.norm", "x(3,2), 2|x(2,3), -2|x(3,3), 'nuc'|x(2,3,2), 'nuc', [2,0]"},
    {"linalg.solve", "d(3,3), x(3)|x(3,3), x(3,2)|d(2,3,3), x(3,1)|d(2,2), x(3,2,2)"},
    {"linalg.inv linalg.det linalg.slogdet", "x(1,1)|x(3,3)|d(2,2,2)|e(3,3)"},
    {"linalg.det", "r(2,2)|r(4,4)"},
    {"linalg.matrix_power", "d(3,3), -2"},
    {"linalg.cholesky", "d(3,3)|d(2,3,3), upper=True|e(2,2)"},
    {"linalg.eigh linalg.eigvalsh", "x(3,3)|x(2,3,3), 'U'"},
    {"linalg.qr linalg.qr_r", "x(3,3)|x(4,2)|x(2,2,4)"},
    {"linalg.qr", "x(2,3), 'complete'"},
    {"linalg.qr", "x(3,2), 'complete'", Limit::kNoDerivative},
    {"linalg.svd", "x(3,3)|x(4,2), full_matrices=False|x(2,2,3), full_matrices=False"},
    {"linalg.qr_raw linalg.svd", "x(3,2)", Limit::kNoDerivative},
    {"linalg.svd linalg.svdvals linalg.pinv linalg.matrix_rank", "x(2,3,3), hermitian=True"},
    {"linalg.svdvals linalg.svd.S linalg.pinv linalg.matrix_rank", "x(3,3)|x(4,2)|x(2,2,3)"},
    {"linalg.pinv", "e(3,3)|r(3,4), 1e-3"},
    {"linalg.lstsq", "x(3,3), x(3)|x(2,3), x(2,2)|x(2,2,3), x(2,1)"},
    {"linalg.lstsq", "x(4,2), x(4)", Limit::kShapeFromData},
    {"linalg.solve_triangular linalg.cho_solve",
     "d(3,3), x(3)|d(2,3,3), x(3,2), lower=True|d(2,2), x(3,2,1)"},
    {"linalg.solve_triangular", "d(3,3), x(3), trans=1, unit_diagonal=True"},
    {"linalg.tensorsolve", "x(2,2,4), x(2,2)|x(2,4,2), x(4), [0]"},
    {"linalg.tensorinv", "x(2,2,4)|x(2,1,2), 1"},
    {"linalg.expm", "p(3,3)|d(2,2,2)|o(2,2)"},
    {"linalg.cond", "d(3,3)|d(2,2,2), 'fro'|d(3,3), 1"},
    {"linalg.eigvals linalg.eig.projectors", "x(3,3)|z(3,3)|x(2,4,4)"},
    {"linalg.eig", "s(2,2)"},
    {"linalg.matrix_norm", "x(2,3,2)|x(3,2), ord='nuc', keepdims=True"},
    {"linalg.vector_norm", "x(2,3)|x(2,3,2), axis=[2,0], ord=3"},
    {"linalg.matmul linalg.vecdot linalg.cross", "x(2,3), x(3)"},
    {"linalg.tensordot", "x(2,3,2), x(3,2)"},
    {"linalg.outer", "x(2), x(3)"},
    {"linalg.multi_dot", "[x(2,3),x(3,2),x(2)]"},
    {"linalg.diagonal linalg.trace linalg.matrix_transpose", "x(2,3,2)"},
    {"roots", "x(4)", Limit::kShapeFromData},
    {"polyfit", "a(5), x(5), 2|x(4), x(4,2), 1, w=p(4)"},

    // Complex numbers, and Fourier transforms.
    {"complex", "x(2,3), x(3)|0.5, x(2)"},
    {"conj conjugate angle abs sign negative square reciprocal sqrt exp exp2 expm1 log log2 log10 "
     "log1p sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh sort_complex "
     "iscomplex isreal", "z(2)"},
    {"angle sort_complex conj conjugate", "x(3)"},
    {"real_if_close", "x(3)"},
    {"add subtract multiply divide power maximum matmul", "z(2,2), z(2)|x(2), z(2)"},
    {"sum prod mean var std cumsum cumprod max sort norm", "z(3)"},
    {"linalg.inv linalg.det linalg.slogdet linalg.expm linalg.eigvalsh", "z(3,3)|z(2,2,2)"},
    {"linalg.solve linalg.solve_triangular linalg.cho_solve", "y(3,3), z(3)|d(2,2), z(2,2)"},
    {"linalg.cholesky linalg.cond linalg.eigh.projectors", "y(3,3)"},
    {"linalg.qr linalg.svdvals linalg.svd.terms linalg.pinv", "z(3,2)|z(2,3)"},
    {"linalg.lstsq", "z(2,3), z(2)"},
    {"vdot vecdot vecmat", "z(2,2), z(2,2)"},
    {"fft.fft fft.ifft fft.irfft fft.hfft", "z(4)|z(3,2), 5, 0, 'ortho'|x(2), 67"},
    {"fft.rfft fft.ihfft", "x(6)|x(5,2), axis=0, norm='forward'"},
    {"fft.fft2 fft.ifft2 fft.fftn fft.ifftn fft.irfft2 fft.irfftn", "z(2,3)"},
    {"fft.rfft2 fft.rfftn fft.fftshift fft.ifftshift", "x(3,4)"},
    {"fft.fftfreq fft.rfftfreq", "5|4, g()"},

    // Special functions.
    {"kaiser", "4, 2.5"},
    {"special.gamma special.gammaln special.digamma", "p(2,3)|g(2,3)|x(2,3)"},
    {"special.betaln", "g(2,3), p(3)|g(3), 40.0|7.5, g(3)"},
    {"special.erfinv special.ndtri special.logit", "p(2,3)"},
    {"special.ndtri_exp", "m(2,3)"},
    {"special.xlogy special.xlog1py", "x(2,3), p(3)|o(3), g(3)"},
    {"sinc i0 special.expit special.erfc special.ndtr special.log_ndtr", "*|o(2)"},

    // Indexing, and neural networks.
    {"index.basic", "x(4,3)"},
    {"index.arrays index.apart", "x(3,3,3), i(4), i(2,1)"},
    {"index.mask", "x(2,3), b(2,3)|x(4,2), b(4)", Limit::kShapeFromData},
    {"at.basic", "x(4,3), x(2)|x(4,3), x()"},
    {"at.arrays", "x(3,2), i(5), x(5,2)|x(3,2), i(2), x()"},
    {"at.apart", "x(3,3,3), i(5), i(2,1), x(5,2)"},
    {"at.mask", "x(2,3), b(2,3), x()"},
    {"at.mask", "x(4,2), b(4), x(2)", Limit::kShapeFromData},
    {"nn.gelu", "x(2,3)|x(2,3), approximate='tanh'"},
    {"nn.one_hot", "i(2,2), 3"},
    {"nn.mse_loss", "x(2,3), x(2,3)"},
    {"nn.softmax_cross_entropy", "x(4,3), i(4)|x(2,3), p(2,3)"},
    {"nn.softmax_cross_entropy", "x(4,3), i(4), ignore_index=1, label_smoothing=0.2"},
    {"nn.silu nn.log_sigmoid nn.softplus", "x(2,3)|o(2)"},
    {"nn.dropout", "x(2,3), 0.5, False"},
    {"nn.binary_cross_entropy_with_logits nn.huber_loss", "x(2,3), p(2,3)"},
    {"nn.layer_norm nn.rms_norm", "x(2,3), 3, x(3)"},
    {"nn.group_norm", "x(2,4,2), 2, x(4), x(4)"},
    {"nn.batch_norm", "x(4,2), None, None, x(2), x(2)|x(3,2,2), x(2), g(2)"},
    {"nn.attention", "x(2,2,3), x(1,3,3), x(1,3,2), causal=True|x(2,2), x(3,2), x(3,1), mask=x(2,3)"},
    {"nn.rope", "x(3,4)|x(2,2), positions=x(2), interleaved=True"},
    {"nn.conv2d", "x(2,2,3,3), x(2,2,2,2), x(2)|x(2,4,3), x(2,1,2,2), stride=[2,1], padding=1, "
                  "dilation=[1,2], groups=2"},
    {"nn.MaxPool2d nn.AvgPool2d", "x(2,1,4,4), 2, 2, 0|x(1,3,4), 3, [1,2], 1"},
};
// clang-format on

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator))
    parts.emplace_back(part.begin(), part.end());
  return parts;
}

std::vector<Sample> generated_for(const registry::Function& function) {
  std::string arrays;
  for (const registry::Parameter& parameter : function.parameters) {
    if (parameter.default_value) continue;
    if ((parameter.kinds & registry::kArray) == 0) return {};
    arrays += arrays.empty() ? "x(2,3,2)" : ", x(3,2)";
  }
  std::vector<Sample> samples = {{arrays, Limit::kNone}};
  for (const registry::Parameter& parameter : function.parameters) {
    const auto add = [&](const char* more) { samples.push_back({arrays + more, Limit::kNone}); };
    if (parameter.name == "axis") add(", axis=1");
    if (parameter.name == "axis" && (parameter.kinds & registry::kIntegers) != 0)
      add(", axis=[0,-1]");
    if (parameter.name == "keepdims") add(", axis=0, keepdims=True");
  }
  return samples;
}

}  // namespace

std::vector<Sample> samples_of(const registry::Function& function) {
  std::vector<Sample> samples;
  for (const auto& [functions, calls, limit] : kEntries) {
    if (std::ranges::count(split(functions, ' '), function.name) == 0) continue;
    for (const std::string& arguments : split(calls, '|')) {
      const auto more =
          arguments == "*" ? generated_for(function) : std::vector<Sample>{{arguments, limit}};
      samples.insert(samples.end(), more.begin(), more.end());
    }
  }
  return samples.empty() ? generated_for(function) : samples;
}

}  // namespace weft::testing
