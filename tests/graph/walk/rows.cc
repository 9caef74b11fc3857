// Rows for what the walk covers beyond the registry: callbacks, indexing and neural networks.

#include <vector>

#include "weft/graph/nn/nn.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/manipulation/apply.h"
#include "weft/ops/math/math.h"
#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

using Operand = const ArrayLike&;

// What each kind of assignment makes of `a`.
std::vector<Array> assignments(Operand a, Operand value, const auto&... indices) {
  std::vector<Array> results(5, a.array());
  results[0].at(indices...) = value;
  results[1].at(indices...) += value;
  results[2].at(indices...) -= value;
  results[3].at(indices...) *= value;
  results[4].at(indices...) /= value;
  return results;
}

template <class Pool>
Row pooling_row(const char* name) {
  return row<"x, kernel_size, stride, padding", ArrayLike, Ints, Ints, Ints>(
      name, [](Operand x, const Ints& size, const Ints& stride, const Ints& padding) {
        return Pool(size, {.stride = stride, .padding = padding})(x.array());
      });
}

const Rows kRows = {
    row<"arr, axis", ArrayLike, Int>(
        "apply_along_axis",
        [](Operand arr, Int axis) {
          return apply_along_axis([](const Array& line) { return outer(line, line); }, axis, arr);
        }),
    row<"a, axes", ArrayLike, Ints>(
        "apply_over_axes",
        [](Operand a, const Ints& axes) {
          return apply_over_axes([](const Array& x, int axis) { return prod(x, axis); }, a, axes);
        }),
    row<"x", ArrayLike>("piecewise",
                        [](Operand x) {
                          return piecewise(x, {x > 0, x < -1},
                                           {[](const Array& y) { return sqrt(y); }, 2,
                                            [](const Array& y) { return y * y; }});
                        }),
    row<"a", ArrayLike>("linalg.svd.S", [](Operand a) { return linalg::svd(a).S; }),

    row<"a", ArrayLike>("index.basic",
                        [](Operand a) {
                          const Array x = a.array();
                          return std::vector{x(-1), x(1, 2), x(slice(none, none, -2), newaxis, 1),
                                             x(ellipsis, slice(1, 3))};
                        }),
    row<"a, i, j", ArrayLike, ArrayLike, ArrayLike>("index.arrays",
                                                    [](Operand a, Operand i, Operand j) {
                                                      return a.array()(slice(1, none), i.array(),
                                                                       j.array() - 3);
                                                    }),
    row<"a, i, j", ArrayLike, ArrayLike, ArrayLike>(
        "index.apart",
        [](Operand a, Operand i, Operand j) { return a.array()(i.array(), slice(2), j.array()); }),
    row<"a, mask", ArrayLike, ArrayLike>(
        "index.mask", [](Operand a, Operand mask) { return a.array()(mask.array()); })
        .shape_depends_on_data(),
    row<"a, value", ArrayLike, ArrayLike>(
        "at.basic",
        [](Operand a, Operand value) { return assignments(a, value, slice(none, none, -2), 1); }),
    row<"a, i, value", ArrayLike, ArrayLike, ArrayLike>(
        "at.arrays",
        [](Operand a, Operand i, Operand value) { return assignments(a, value, i.array()); }),
    row<"a, mask, value", ArrayLike, ArrayLike, ArrayLike>(
        "at.mask",
        [](Operand a, Operand mask, Operand value) { return assignments(a, value, mask.array()); })
        .shape_depends_on_data(),

    WEFT_ROW(nn::relu, "x", ArrayLike),
    WEFT_ROW(nn::gelu, "x, *, approximate='none'", ArrayLike, nn::GeluOptions),
    WEFT_ROW(nn::sigmoid, "x", ArrayLike),
    WEFT_ROW(nn::softmax, "x, axis=-1", ArrayLike, Axes),
    WEFT_ROW(nn::log_softmax, "x, axis=-1", ArrayLike, Axes),
    WEFT_ROW(nn::logsumexp, "x, axis=-1, *, keepdims=False", ArrayLike, Axes, nn::LogsumexpOptions),
    WEFT_ROW(nn::one_hot, "indices, num_classes", ArrayLike, Int),
    WEFT_ROW(nn::mse_loss, "input, target", ArrayLike, ArrayLike),
    WEFT_ROW(nn::softmax_cross_entropy, "logits, labels", ArrayLike, ArrayLike),
    WEFT_ROW(nn::conv2d, "input, weight, bias=None, *, stride=1, padding=0, dilation=1, groups=1",
             ArrayLike, ArrayLike, OptionalArray, nn::ConvolutionOptions),
    pooling_row<nn::MaxPool2d>("nn.MaxPool2d"),
    pooling_row<nn::AvgPool2d>("nn.AvgPool2d"),
};

}  // namespace
}  // namespace weft::detail::registry
