// Rows for what the walk covers beyond the registry: callbacks, indexing and pooling.

#include <vector>

#include "weft/graph/nn/nn.h"
#include "weft/ops/generation/generation.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/manipulation/apply.h"
#include "weft/ops/math/complex.h"
#include "weft/ops/math/math.h"
#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

using Operand = const ArrayLike&;

// What each kind of assignment makes of `a`.
std::vector<Array> assignments(Operand a, Operand value, const auto&... indices) {
  std::vector<Array> results(8, a.array());
  results[0].at(indices...) = value;
  results[1].at(indices...) += value;
  results[2].at(indices...) -= value;
  results[3].at(indices...) *= value;
  results[4].at(indices...) /= value;
  results[5].at(indices...).add(value);
  results[6].at(indices...).min(value);
  results[7].at(indices...).max(value);
  return results;
}

template <class Pool>
void add_pooling_row(const char* name) {
  add_row(name,
          [](Operand x, const Ints& size, const Ints& stride, const Ints& padding) {
            return Pool(size, {.stride = stride, .padding = padding})(x.array());
          },
          {"x", "kernel_size", "stride", "padding"});
}

const Rows kRows([] {
  add_row("apply_along_axis",
          [](Operand arr, Int axis) {
            return apply_along_axis([](const Array& line) { return outer(line, line); }, axis, arr);
          },
          {"arr", "axis"});
  add_row("apply_over_axes",
          [](Operand a, const Ints& axes) {
            return apply_over_axes([](const Array& x, int axis) { return prod(x, axis); }, a, axes);
          },
          {"a", "axes"});
  add_row("piecewise",
          [](Operand x) {
            return piecewise(
                x, {x > 0, x < -1},
                {[](const Array& y) { return sqrt(y); }, 2, [](const Array& y) { return y * y; }});
          },
          {"x"});
  add_row("fromfunction",
          [](Operand x) {
            return fromfunction([&](const auto& i, const auto& j) { return i * x + j; }, {2, 3});
          },
          {"x"});
  add_row("mask_indices", [](Int n) { return mask_indices(n, triu); }, {"n"});
  add_row("linalg.svd.S", [](Operand a) { return linalg::svd(a).S; }, {"a"});
  // What does not depend on the phases of complex vectors.
  static constexpr auto outer_products = [](const Array& left, const Array& right) {
    return left(ellipsis, newaxis, slice()) * conj(right)(ellipsis, newaxis, slice(), slice());
  };
  add_row("linalg.eigh.projectors",
          [](Operand a) {
            const Array v = linalg::eigh(a).eigenvectors;
            return outer_products(v, v);
          },
          {"a"});
  add_row("linalg.eig.projectors",
          [](Operand a) {
            const Array v = linalg::eig(a).eigenvectors;
            return outer_products(v, v);
          },
          {"a"});
  add_row("linalg.svd.terms",
          [](Operand a) {
            const auto [u, s, vh] = linalg::svd(a, {.full_matrices = false});
            return outer_products(u, conj(vh.T()));
          },
          {"a"});

  add_row("index.basic",
          [](Operand a) {
            const Array x = a.array();
            return std::vector{x(-1), x(1, 2), x(slice(none, none, -2), newaxis, 1),
                               x(ellipsis, slice(1, 3))};
          },
          {"a"});
  add_row("index.arrays",
          [](Operand a, Operand i, Operand j) {
            return a.array()(slice(1, none), i.array(), j.array() - 3);
          },
          {"a", "i", "j"});
  add_row("index.apart",
          [](Operand a, Operand i, Operand j) { return a.array()(i.array(), slice(2), j.array()); },
          {"a", "i", "j"});
  add_row("index.mask", [](Operand a, Operand mask) { return a.array()(mask.array()); },
          {"a", "mask"});
  add_row("at.basic",
          [](Operand a, Operand value) { return assignments(a, value, slice(none, none, -2), 1); },
          {"a", "value"});
  add_row("at.arrays",
          [](Operand a, Operand i, Operand value) { return assignments(a, value, i.array()); },
          {"a", "i", "value"});
  add_row("at.apart",
          [](Operand a, Operand i, Operand j, Operand value) {
            return assignments(a, value, i.array(), slice(1, none), j.array());
          },
          {"a", "i", "j", "value"});
  add_row(
      "at.mask",
      [](Operand a, Operand mask, Operand value) { return assignments(a, value, mask.array()); },
      {"a", "mask", "value"});

  add_pooling_row<nn::MaxPool2d>("nn.MaxPool2d");
  add_pooling_row<nn::AvgPool2d>("nn.AvgPool2d");
});

}  // namespace
}  // namespace weft::detail::registry
