#include "weft/graph/nn/functions.h"

#include <numbers>

#include "weft/array/prim.h"
#include "weft/graph/nn/generated/scopes.h"
#include "weft/graph/nn/support.h"
#include "weft/ops/common/statistics.h"

namespace weft::nn {
namespace {

using namespace detail;
using enum ScalarOp;
using prim::map;

Array sum_over(const Array& x, const Dims& axes) {
  return prim::reduce(Reduction::kSum, x, axes, /*keepdims=*/true);
}

Array log_of_total(const Array& shifted, const Dims& axes) {
  return map(kLog, sum_over(map(kExp, shifted), axes));
}

Array is_class(const Array& indices, int64_t classes) {
  return prim::insert_axis(checked_indices(indices, classes), indices.ndim()) ==
         prim::iota(classes, indices.device());
}

Array mean_squared_error(const Array& input, const ArrayLike& target) {
  const Widened predicted(input);
  const Array wanted = prim::as_array(target, predicted->dtype());
  if (predicted->shape() != wanted.shape()) {
    throw ShapeError(
        message("the input has shape {}, but the target {}", predicted->shape(), wanted.shape()));
  }
  const Array error = prim::cast(*predicted - wanted, predicted->dtype());
  return predicted.narrow(variance_along(error, axes_from(0, error), {.center = 0}));
}

}  // namespace

Array relu(const ArrayLike& x) {
  const auto scope = scope_of::relu(x);
  const Array values = x.array();
  return prim::select(values <= false, false, values);  // `false` is a zero of any dtype.
}

Array gelu(const ArrayLike& x, const GeluOptions& options) {
  const auto scope = scope_of::gelu(x, options);
  if (options.approximate != "none" && options.approximate != "tanh") {
    throw ValueError(
        message(R"(approximate must be "none" or "tanh", got {:?})", options.approximate));
  }
  using std::numbers::inv_sqrtpi;
  using std::numbers::sqrt2;
  const Widened wide(x);
  const Array& v = *wide;
  // Further out the curve is flat, and its derivative would be zero times an overflow.
  constexpr double kFlat = 16;
  const Array u = prim::select(map(kAbsolute, v) > kFlat, map(kSign, v) * kFlat, v);
  const Array odd = options.approximate == "none"
                        ? map(kErf, u * (sqrt2 / 2))
                        : map(kTanh, (u + 0.044715 * u * u * u) * (sqrt2 * inv_sqrtpi));
  return wide.narrow(map(kMulZero, 0.5 + 0.5 * odd, v));
}

Array sigmoid(const ArrayLike& x) {
  const auto scope = scope_of::sigmoid(x);
  const Widened wide(x);
  const Array negative = *wide < 0;
  // Not `absolute`, whose gradient at zero is zero.
  const Array small = map(kExp, prim::select(negative, *wide, -*wide));
  return wide.narrow(prim::select(negative, small, 1) / (1 + small));
}

Array softmax(const ArrayLike& x, const Axes& axis) {
  const auto scope = scope_of::softmax(x, axis);
  const Widened wide(x);
  const Dims axes = normalize_axes(axis, wide->ndim());
  const Array weights = map(kExp, *wide - peak_of(*wide, axes));
  return wide.narrow(weights / sum_over(weights, axes));
}

Array log_softmax(const ArrayLike& x, const Axes& axis) {
  const auto scope = scope_of::log_softmax(x, axis);
  const Widened wide(x);
  const Dims axes = normalize_axes(axis, wide->ndim());
  const Array shifted = *wide - peak_of(*wide, axes);
  return wide.narrow(shifted - log_of_total(shifted, axes));
}

Array logsumexp(const ArrayLike& x, const Axes& axis, const LogsumexpOptions& options) {
  const auto scope = scope_of::logsumexp(x, axis, options);
  const Widened wide(x);
  const Dims axes = normalize_axes(axis, wide->ndim());
  const Array peak = peak_of(*wide, axes);
  const Array shift = prim::select(map(kAbsolute, peak) < inf, peak, 0);
  // If every score is minus infinity the total is zero, where the logarithm has no finite slope.
  const Array total = sum_over(map(kExp, *wide - shift), axes) + (peak == -inf);
  const Array result = wide.narrow(map(kLog, total) + peak);
  return options.keepdims ? result : prim::drop_axes(result, axes);
}

Array one_hot(const ArrayLike& indices, Int num_classes, std::optional<DType> dtype) {
  const auto scope = scope_of::one_hot(indices, num_classes, dtype);
  return prim::cast(is_class(indices.array(), at_least(1, "num_classes", num_classes)),
                    dtype.value_or(default_float()));
}

Array mse_loss(const ArrayLike& input, const ArrayLike& target) {
  const auto scope = scope_of::mse_loss(input, target);
  const prim::CommonType type(prim::promotion_of(input, target));
  if (input.if_list() != nullptr && is_float(type.result())) {
    return type.round(mean_squared_error(type.operand(input), target));
  }
  return mean_squared_error(prim::as_array(input, type.result()), target);
}

Array softmax_cross_entropy(const ArrayLike& logits, const ArrayLike& labels,
                            const CrossEntropyOptions& options) {
  const auto scope = scope_of::softmax_cross_entropy(logits, labels, options);
  const Widened scores(logits);
  const Array given = labels.array();
  const Dims last = {normalize_axis(-1, scores->ndim())};
  const Shape batch = sub_shape(scores->shape(), 0, scores->ndim() - 1);
  if (given.shape() != batch && given.shape() != scores->shape()) {
    throw ShapeError(message("labels must be indices of shape {} or rows of shape {}, got {}",
                             batch, scores->shape(), given.shape()));
  }
  const int64_t classes = scores->shape().back();
  const double smoothing = check_probability(options.label_smoothing, "label_smoothing");
  const Array shifted = *scores - peak_of(*scores, last);
  const Array log_total = log_of_total(shifted, last);
  const auto smoothed = [&](const Array& losses) {
    if (smoothing == 0) return losses;
    return (1 - smoothing) * losses + smoothing * (log_total - sum_over(shifted, last) / classes);
  };
  const auto mean_of = [&](const Array& losses, const ArrayLike& count) {
    return scores.narrow(prim::reduce(Reduction::kSum, losses, axes_from(0, losses)) / count);
  };
  if (given.shape() != batch) {
    if (options.ignore_index) throw ValueError("ignore_index needs labels that are indices");
    const Array rows = prim::cast(given, scores->dtype());
    const Array losses =
        sum_over(rows, last) * log_total - sum_over(map(kMulZero, rows, shifted), last);
    return mean_of(smoothed(losses), losses.size());
  }
  const auto losses_for = [&](const Array& indices) {
    return smoothed(log_total -
                    sum_over(prim::select(is_class(indices, classes), shifted, 0), last));
  };
  if (!options.ignore_index) return mean_of(losses_for(given), given.size());
  const Array counts = prim::insert_axis(given != options.ignore_index->value, given.ndim());
  return mean_of(
      prim::select(counts, losses_for(prim::select(prim::drop_axes(counts, last), given, 0)), 0),
      prim::reduce(Reduction::kSum, prim::cast(counts, scores->dtype()), axes_from(0, counts)));
}

}  // namespace weft::nn
