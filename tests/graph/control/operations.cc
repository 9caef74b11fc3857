#include "weft/tests/graph/control/operations.h"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

#include "weft/graph/custom.h"
#include "weft/graph/host_function.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"

namespace weft::testing {
namespace {

using Pair = std::tuple<Array, Array>;

Array written(Array target, const Index& index, const Array& value) {
  target.at(index) = value;
  return target;
}

Array written(Array target, const Index& row, const Index& column, const Array& value) {
  target.at(row, column) = value;
  return target;
}

Array scaled(Array target, const Index& index, const Array& factor) {
  target.at(index) *= factor;
  return target;
}

Array softmax(const Array& x) { return exp(x) / sum(exp(x), -1, {.keepdims = true}); }

// Drawn in float32, so that a run in float64 has the same numbers.
Array noise_like(const Array& x) { return rand(x.shape(), float32).astype(x.dtype()); }

// A product of two float32 is exact in a double, so this has the bits of `a * b`.
Array host_product(const Array& a, const Array& b) {
  const auto multiply = [](const Array& left, const Array& right) {
    std::vector<double> values = left.to_vector<double>();
    std::ranges::transform(values, right.to_vector<double>(), values.begin(), std::multiplies());
    return array(values, left.dtype()).reshape(left.shape());
  };
  return host_function(multiply, {.shape = a.shape(), .dtype = a.dtype()})(a, b);
}

Array host_product_with_jvp(const Array& a, const Array& b) {
  return custom_jvp(host_product, [](const Pair& at, const Pair& tangents) {
    const auto& [x, y] = at;
    const auto& [dx, dy] = tangents;
    return std::pair(host_product_with_jvp(x, y), dx * y + x * dy);
  })(a, b);
}

Array host_product_with_vjp(const Array& a, const Array& b) {
  return custom_vjp(
      [](const Array& x, const Array& y) { return std::pair(host_product(x, y), Pair(x, y)); },
      [](const Pair& at, const Array& g) {
        return Pair(g * std::get<1>(at), g * std::get<0>(at));
      })(a, b);
}

Array host_successor(const Array& n, int64_t rows) {
  const auto next = [rows](const Array& k) {
    return array((k.item<int64_t>() + 1) % rows, k.dtype());
  };
  return host_function(next, {.dtype = n.dtype()})(n);
}

#define FUNCTION(...)                                                  \
  []([[maybe_unused]] const Array& a, [[maybe_unused]] const Array& b, \
     [[maybe_unused]] const Array& c,                                  \
     [[maybe_unused]] int64_t rows) -> Array { return __VA_ARGS__; }
#define TEXT_AND_FUNCTION(...) #__VA_ARGS__, FUNCTION(__VA_ARGS__)

constexpr Operation kPure[] = {
    // Copies, views and constants, which give a body nothing to compute.
    {'m', "m", TEXT_AND_FUNCTION(a)},
    {'v', "v", TEXT_AND_FUNCTION(a)},
    {'s', "s", TEXT_AND_FUNCTION(a)},
    {'n', "n", TEXT_AND_FUNCTION(a)},
    {'q', "q", TEXT_AND_FUNCTION(a.T())},
    {'m', "m", TEXT_AND_FUNCTION(flip(a, 0))},
    {'m', "vm", TEXT_AND_FUNCTION(broadcast_to(a, b.shape()))},
    {'v', "m", TEXT_AND_FUNCTION(a(1))},
    {'v', "v", TEXT_AND_FUNCTION(full(a.shape(), 0.5, a.dtype()))},

    {'m', "mm", TEXT_AND_FUNCTION(sin(a + b))},
    {'m', "mvs", TEXT_AND_FUNCTION(cos(a* c + b))},
    {'m', "mm", TEXT_AND_FUNCTION(0.5 * (roll(a, 1, 1) - b))},
    {'v', "vv", TEXT_AND_FUNCTION(tanh(a - b + 0.5))},
    {'v', "vvs", TEXT_AND_FUNCTION(cos(a* b + c))},
    {'v', "vvn", TEXT_AND_FUNCTION(where(c > 1, a, -b))},
    {'s', "ss", TEXT_AND_FUNCTION(sin(a - b + 1))},
    {'s', "sn", TEXT_AND_FUNCTION(cos(a + b.astype(a.dtype())))},
    {'q', "qs", TEXT_AND_FUNCTION(sin(a + b))},
    {'n', "nn", TEXT_AND_FUNCTION((a + b + 1) % rows)},
    {'n', "sn", TEXT_AND_FUNCTION(where(holds(a), b, rows - 1 - b))},

    {'v', "mn", TEXT_AND_FUNCTION(a(b))},
    {'s', "qnn", TEXT_AND_FUNCTION(a(b, c))},
    {'m', "mn", TEXT_AND_FUNCTION(a((arange(rows) * b) % rows))},
    {'m', "mnv", TEXT_AND_FUNCTION(written(a, b, c))},
    {'m', "mnv", TEXT_AND_FUNCTION(written(a, b, tanh(a(b - 1) + c)))},
    {'m', "mns", TEXT_AND_FUNCTION(scaled(a, b, c))},
    {'q', "qns", TEXT_AND_FUNCTION(written(a, slice(), b, c))},
    {'v', "vs", TEXT_AND_FUNCTION(written(a, 0, b))},

    {'m', "qm", TEXT_AND_FUNCTION(sin(matmul(a, b) * (2.0 / rows)))},
    {'q', "mm", TEXT_AND_FUNCTION(cos(matmul(a, b.T()) / a.shape(1) + 1))},
    {'v', "mv", TEXT_AND_FUNCTION(tanh(matmul(cos(matmul(a, b) / b.size()), a) / rows + b))},
    {'s', "vv", TEXT_AND_FUNCTION(cos(dot(a, b) / a.size() + 1))},

    {'v', "m", TEXT_AND_FUNCTION(cos(mean(a, 0) + 1))},
    {'s', "ms", TEXT_AND_FUNCTION(sin(mean(a* a) + b))},
    {'m', "m", TEXT_AND_FUNCTION(sin(a - mean(a, 1, {.keepdims = true}) + 0.5))},
    {'m', "m", TEXT_AND_FUNCTION(cos(cumsum(a, 0) / rows + a))},
    {'q', "q", TEXT_AND_FUNCTION(softmax(a))},

    {'m', "mm", TEXT_AND_FUNCTION(cos(host_product_with_jvp(a, b))), FUNCTION(cos(a* b))},
    {'v', "vv", TEXT_AND_FUNCTION(cos(host_product_with_vjp(a, b))), FUNCTION(cos(a* b))},
    {'n', "n", TEXT_AND_FUNCTION(host_successor(a, rows)), FUNCTION((a + 1) % rows)},
};

constexpr Operation kDraws[] = {
    {'m', "m", TEXT_AND_FUNCTION(sin(a + noise_like(a)))},
    {'v', "v", TEXT_AND_FUNCTION(a* noise_like(a))},
    {'s', "s", TEXT_AND_FUNCTION(noise_like(a))},
    {'n', "n", TEXT_AND_FUNCTION(randint(0, rows, none, int32).astype(a.dtype()))},
};

constexpr Operation kRoot = {'s', "s", TEXT_AND_FUNCTION(sqrt(a))};
constexpr Operation kRowFromTheEnd = {'v', "nm", TEXT_AND_FUNCTION(b(rows - a))};

}  // namespace

std::span<const Operation> pure_operations() { return kPure; }
std::span<const Operation> draws() { return kDraws; }

Array holds(const Array& tested) {
  return tested.dtype().kind() == 'f' ? tested > 0.1 : tested > 0;
}

const Operation& guarded_operation(char kind) { return kind == 's' ? kRoot : kRowFromTheEnd; }

}  // namespace weft::testing
