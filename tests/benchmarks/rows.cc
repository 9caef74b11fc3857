#include "weft/tests/benchmarks/rows.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "weft/tests/benchmarks/mlp.h"
#include "weft/weft.h"

namespace np = weft;

namespace weft::benchmarks {
namespace {

constexpr int64_t kM = 1 << 20;

// A row whose work takes `kInputs` arrays of one shape.
template <int kInputs, class Work>
Row row(std::string name, const Shape& shape, Work work) {
  const auto prepare = [work](const std::vector<Array>& inputs) {
    return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) -> Row::Work {
      return [work, inputs] { return work(inputs[kIndex]...); };
    }(std::make_index_sequence<kInputs>());
  };
  return {std::move(name), std::vector<Shape>(kInputs, shape), prepare};
}

Array plus(const Array& a, const Array& b) { return a + b; }

Array chain(const Array& a, const Array& b, const Array& c) { return a * b + c * a - 2 * b; }

Array gelu(const Array& x) {
  return 0.5 * x * (1 + np::tanh(0.7978846 * (x + 0.044715 * x * x * x)));
}

Array softmax(const Array& x) {
  const Array exps = np::exp(x - np::amax(x, 1, {.keepdims = true}));
  return exps / np::sum(exps, 1, {.keepdims = true});
}

Array stencil(const Array& x) {
  const Slice before = slice(-2);
  const Slice middle = slice(1, -1);
  const Slice after = slice(2, none);
  return (x(before, middle) + x(after, middle) + x(middle, before) + x(middle, after)) * 0.25;
}

Array pairwise(const Array& x) {
  return np::sum(np::square(x(slice(), newaxis, slice()) - x(newaxis, slice(), slice())), 2);
}

Array layer_norm(const Array& x) {
  return np::nn::LayerNorm(x.shape(-1), {.elementwise_affine = false})(x);
}

Array product(const Array& a, const Array& b) { return np::matmul(a, b); }

// The first step is part of the set-up, so the result that the peers must match follows an update.
Row::Work prepare_train_step(const std::vector<Array>& inputs) {
  const auto net = std::make_shared<Mlp>();
  net->load_parameters({{"hidden.weight", inputs[2] * 0.03},
                        {"hidden.bias", np::zeros(256)},
                        {"out.weight", inputs[3] * 0.03},
                        {"out.bias", np::zeros(10)}});
  const auto adam = std::make_shared<np::nn::Adam>();
  const np::nn::TrainStep step(*net, *adam, [net](const Array& x, const Array& labels) {
    return np::nn::softmax_cross_entropy((*net)(x), labels);
  });
  const Row::Work work = [step, adam, x = inputs[0], labels = np::argmax(inputs[1], 1)] {
    return step(x, labels);
  };
  work();
  return work;
}

Row fixed(Row row) {
  row.can_vary = false;
  return row;
}

Row train_step_row() {
  Row step = {"train_step", {{128, 784}, {128, 10}, {256, 784}, {10, 256}}, prepare_train_step};
  step.is_planned = true;
  return fixed(step);
}

Row product_in(DType dtype, const Shape& shape) {
  Row product_row = row<2>("matmul_" + std::string(dtype.name()), shape, product);
  product_row.dtype = dtype;
  return fixed(product_row);
}

Row vector_times_matrix(std::string name, const Shape& matrix) {
  Row product_row = row<2>(std::move(name), matrix, product);
  product_row.inputs[0] = {1, matrix[0]};
  return fixed(product_row);
}

Array scalar_chain(Array y) {
  for (int i = 0; i < 5000; ++i) y = y * 0.9999 + 0.001;
  return y;
}

}  // namespace

std::vector<Array> Row::make_inputs() const {
  np::random::Generator rng(0);
  std::vector<Array> arrays;
  arrays.reserve(inputs.size());
  for (const Shape& shape : inputs)
    np::eval(arrays.emplace_back(rng.normal(shape, {.dtype = dtype})));
  return arrays;
}

const std::vector<Row>& rows() {
  static const std::vector<Row> all = {
      row<2>("add_16", {16}, plus),
      row<2>("add_16M", {16 * kM}, plus),
      row<3>("chain_64K", {64 << 10}, chain),
      row<3>("chain_16M", {16 * kM}, chain),
      row<1>("exp_1M", {kM}, [](const Array& x) { return np::exp(x); }),
      row<1>("gelu_16M", {16 * kM}, gelu),
      row<1>("sum_16M", {16 * kM}, [](const Array& x) { return np::sum(x); }),
      row<1>("sum_axis0", {4096, 4096}, [](const Array& x) { return np::sum(x, 0); }),
      row<1>("std_axis1", {4096, 4096}, [](const Array& x) { return np::std(x, 1); }),
      row<1>("argmax_16M", {16 * kM}, [](const Array& x) { return np::argmax(x); }),
      row<1>("softmax", {4096, 1024}, softmax),
      row<1>("stencil", {2048, 2048}, stencil),
      row<1>("pairwise", {1024, 64}, pairwise),
      row<1>("transpose", {4096, 4096}, [](const Array& x) { return np::copy(x.T()); }),
      row<1>("cumsum_16M", {16 * kM}, [](const Array& x) { return np::cumsum(x); }),
      row<1>("sort_1M", {kM}, [](const Array& x) { return np::sort(x); }),
      row<2>("matmul_64", {64, 64}, product),
      row<2>("matmul_1024", {1024, 1024}, product),
      product_in(float64, {1024, 1024}),
      vector_times_matrix("matvec_4096", {4096, 4096}),
      fixed(row<2>("matmul_transposed", {1024, 1024},
                   [](const Array& a, const Array& b) { return np::matmul(a.T(), b.T()); })),
      fixed(row<2>("matmul_batched", {512, 32, 32}, product)),
      train_step_row(),
      fixed(row<1>("grad_scalar", {}, np::grad(scalar_chain))),
  };
  return all;
}

const Row& row_named(std::string_view name) { return *std::ranges::find(rows(), name, &Row::name); }

Row jitted(Row row) {
  row.prepare = [prepare = row.prepare](const std::vector<Array>& inputs) -> Row::Work {
    const auto planned = np::jit([prepare](const std::vector<Array>& x) { return prepare(x)(); });
    return [planned, inputs] { return planned(inputs); };
  };
  row.is_planned = true;
  return row;
}

std::vector<Row> gpu_rows(bool small) {
  const auto vector = [&](int64_t length) { return Shape{small ? 9001 : length}; };
  const auto matrix = [&](int64_t height, int64_t width) {
    return small ? Shape{101, 101} : Shape{height, width};
  };
  const Shape line = vector(64 * kM);
  const Shape square = matrix(8192, 8192);
  const auto sort = [](const Array& x) { return np::sort(x); };
  return {
      // The least work that a kernel can do, so that waiting for it shows the cost of a wait.
      row<1>("wait", {1}, [](const Array& x) { return -x; }),
      row<2>("add_16", {16}, plus),
      row<2>("add_64M", line, plus),
      row<1>("exp_64M", line, [](const Array& x) { return np::exp(x); }),
      row<3>("chain_64M", line, chain),
      row<1>("gelu_64M", line, gelu),
      row<1>("sum_64M", line, [](const Array& x) { return np::sum(x); }),
      row<1>("sum_axis0", square, [](const Array& x) { return np::sum(x, 0); }),
      row<1>("sum_axis1", square, [](const Array& x) { return np::sum(x, 1); }),
      row<1>("std_axis1", square, [](const Array& x) { return np::std(x, 1); }),
      row<1>("argmax_64M", line, [](const Array& x) { return np::argmax(x); }),
      row<1>("softmax", square, softmax),
      row<1>("layer_norm", matrix(65536, 1024), layer_norm),
      row<1>("stencil", square, stencil),
      row<1>("pairwise", matrix(4096, 64), pairwise),
      row<1>("transpose", square, [](const Array& x) { return np::copy(x.T()); }),
      row<1>("cumsum_64M", line, [](const Array& x) { return np::cumsum(x); }),
      row<1>("cumsum_axis1", square, [](const Array& x) { return np::cumsum(x, 1); }),
      row<1>("sort_rows", matrix(16384, 1024), sort),
      row<1>("sort_16M", vector(16 * kM), sort),
      row<2>("matmul_1024", matrix(1024, 1024), product),
      row<2>("matmul_4096", matrix(4096, 4096), product),
      vector_times_matrix("matvec_235MB", matrix(4096, 14336)),
      product_in(float16, matrix(4096, 4096)),
      product_in(bfloat16, matrix(4096, 4096)),
      train_step_row(),
  };
}

}  // namespace weft::benchmarks
