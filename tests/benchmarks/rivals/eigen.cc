// The rows that Eigen's arrays and matrices can express, as its users would write them.

#include <Eigen/Core>

#include "weft/tests/benchmarks/rivals/rival.h"

namespace weft::benchmarks {
namespace {

using Table = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using In = const Table&;

struct Library {
  static Table from(const Array& array) {
    const int64_t columns = array.shape(-1);
    return Eigen::Map<const Table>(array.span<float>().data(), array.size() / columns, columns);
  }
  static void show(const Table& result, const Inspect& inspect) {
    inspect({result.data(), static_cast<size_t>(result.size())});
  }
  static void show(float result, const Inspect& inspect) { inspect({&result, 1}); }
};

template <size_t kInputs, class Work>
auto row(Work work) {
  return rival_row<Library, kInputs>(work);
}

Table plus(In a, In b) { return a + b; }
Table chain(In a, In b, In c) { return a * b + c * a - 2 * b; }
Table gelu(In x) { return 0.5f * x * (1 + (0.7978846f * (x + 0.044715f * x * x * x)).tanh()); }
Table product(In a, In b) { return a.matrix() * b.matrix(); }

Table deviations(In x) {
  const Eigen::ArrayXf means = x.rowwise().mean();
  return (x.colwise() - means).square().rowwise().mean().sqrt();
}

float argmax(In x) {
  Eigen::Index position = 0;
  x.row(0).maxCoeff(&position);
  return static_cast<float>(position);
}

Table softmax(In x) {
  const Eigen::ArrayXf tops = x.rowwise().maxCoeff();
  Table exps = (x.colwise() - tops).exp();
  exps.colwise() /= exps.rowwise().sum().eval();
  return exps;
}

Table stencil(In x) {
  const auto part = [&](int i, int j) { return x.block(i, j, x.rows() - 2, x.cols() - 2); };
  return (part(0, 1) + part(2, 1) + part(1, 0) + part(1, 2)) * 0.25f;
}

}  // namespace
}  // namespace weft::benchmarks

int main(int, char** argv) {
  using namespace weft::benchmarks;
  return run_rival(argv[1], EIGEN_VERSION_STRING,
                   {
                       {"add_16", row<2>(plus)},
                       {"add_16M", row<2>(plus)},
                       {"chain_64K", row<3>(chain)},
                       {"chain_16M", row<3>(chain)},
                       {"exp_1M", row<1>([](In x) -> Table { return x.exp(); })},
                       {"gelu_16M", row<1>(gelu)},
                       {"sum_16M", row<1>([](In x) { return x.sum(); })},
                       {"sum_axis0", row<1>([](In x) -> Table { return x.colwise().sum(); })},
                       {"std_axis1", row<1>(deviations)},
                       {"argmax_16M", row<1>(argmax)},
                       {"softmax", row<1>(softmax)},
                       {"stencil", row<1>(stencil)},
                       {"transpose", row<1>([](In x) -> Table { return x.transpose(); })},
                       {"matmul_64", row<2>(product)},
                       {"matmul_1024", row<2>(product)},
                   });
}
