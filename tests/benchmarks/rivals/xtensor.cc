// The rows that xtensor can express, as its users would write them. Products need xtensor-blas,
// which is the OpenBLAS that NumPy's column shows already.

#define XTENSOR_USE_XSIMD

#include <string>
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/misc/xsort.hpp>
#include <xtensor/views/xview.hpp>

#include "weft/tests/benchmarks/rivals/rival.h"

namespace weft::benchmarks {
namespace {

template <size_t kRank>
using Tensor = xt::xtensor<float, kRank>;
using Vector = Tensor<1>;
using Matrix = Tensor<2>;

template <size_t kRank>
struct Library {
  static Tensor<kRank> from(const Array& array) {
    const std::vector<size_t> shape(array.shape().begin(), array.shape().end());
    return xt::adapt(array.to_vector<float>(), shape);
  }
  static void show(const auto& result, const Inspect& inspect) {
    inspect({result.data(), result.size()});
  }
  static void show(float result, const Inspect& inspect) { inspect({&result, 1}); }
};

template <size_t kRank, size_t kInputs = 1, class Work>
auto row(Work work) {
  return rival_row<Library<kRank>, kInputs>(work);
}

constexpr auto kNow = xt::evaluation_strategy::immediate;

Vector plus(const Vector& a, const Vector& b) { return a + b; }
Vector chain(const Vector& a, const Vector& b, const Vector& c) { return a * b + c * a - 2.0f * b; }
Vector exponential(const Vector& x) { return xt::exp(x); }
Vector gelu(const Vector& x) {
  return 0.5f * x * (1.0f + xt::tanh(0.7978846f * (x + 0.044715f * x * x * x)));
}
float total(const Vector& x) { return xt::sum(x, kNow)(); }
Vector column_sums(const Matrix& x) { return xt::sum(x, {0}, kNow); }
Vector deviations(const Matrix& x) { return xt::stddev<float>(x, {1}, kNow); }
float argmax(const Vector& x) { return static_cast<float>(xt::argmax(x)()); }

Matrix softmax(const Matrix& x) {
  const Matrix exps = xt::exp(x - xt::amax(x, {1}, xt::keep_dims | kNow));
  return exps / xt::sum(exps, {1}, xt::keep_dims | kNow);
}

Matrix stencil(const Matrix& x) {
  const auto part = [&](size_t i, size_t j) {
    return xt::view(x, xt::range(i, x.shape(0) - 2 + i), xt::range(j, x.shape(1) - 2 + j));
  };
  return (part(0, 1) + part(2, 1) + part(1, 0) + part(1, 2)) * 0.25f;
}

Matrix pairwise(const Matrix& x) {
  return xt::sum(xt::square(xt::view(x, xt::all(), xt::newaxis()) - x), {2}, kNow);
}

Matrix transposed(const Matrix& x) { return xt::transpose(x); }
Vector running_sums(const Vector& x) { return xt::cumsum(x); }
Vector sorted(const Vector& x) { return xt::sort(x); }

}  // namespace
}  // namespace weft::benchmarks

int main(int, char** argv) {
  using namespace weft::benchmarks;
  const std::string version = std::to_string(XTENSOR_VERSION_MAJOR) + '.' +
                              std::to_string(XTENSOR_VERSION_MINOR) + '.' +
                              std::to_string(XTENSOR_VERSION_PATCH);
  return run_rival(argv[1], version,
                   {
                       {"add_16", row<1, 2>(plus)},
                       {"add_16M", row<1, 2>(plus)},
                       {"chain_64K", row<1, 3>(chain)},
                       {"chain_16M", row<1, 3>(chain)},
                       {"exp_1M", row<1>(exponential)},
                       {"gelu_16M", row<1>(gelu)},
                       {"sum_16M", row<1>(total)},
                       {"sum_axis0", row<2>(column_sums)},
                       {"std_axis1", row<2>(deviations)},
                       {"argmax_16M", row<1>(argmax)},
                       {"softmax", row<2>(softmax)},
                       {"stencil", row<2>(stencil)},
                       {"pairwise", row<2>(pairwise)},
                       {"transpose", row<2>(transposed)},
                       {"cumsum_16M", row<1>(running_sums)},
                       {"sort_1M", row<1>(sorted)},
                   });
}
