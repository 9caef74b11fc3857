#include "weft/graph/nn/normalization.h"

#include <limits>

#include "weft/array/prim.h"
#include "weft/graph/nn/generated/scopes.h"
#include "weft/graph/nn/support.h"
#include "weft/ops/common/statistics.h"

namespace weft::nn {

using namespace detail;

namespace {

// Each group less its first element, which a normalisation does not see. Otherwise the rounding
// error of a mean that is far from zero could be as large as the spread.
Array less_first(const Array& x, const Dims& axes) {
  if (x.size() == 0) return x;
  Array first = prim::stop_gradient(x);
  for (const int64_t axis : axes) first = prim::slice_axis(first, static_cast<int>(axis), 0, 1);
  return x - first;
}

// `x`, but a group so large that its sum of squares might overflow is scaled down. It stays so
// large that epsilon does not count, and so is normalised alike. This is faster than float64.
Array within_safe_range(const Array& x, const Dims& axes) {
  constexpr double kLargest = 0x1p40;
  if (x.size() == 0) return x;
  const Array magnitudes = prim::map(ScalarOp::kAbsolute, prim::stop_gradient(x));
  const Array peak = prim::reduce(Reduction::kMax, magnitudes, axes, /*keepdims=*/true);
  return x * prim::map(ScalarOp::kMinimum, kLargest / peak, 1);
}

Array mean_of(const Array& x, const Dims& axes) {
  return prim::reduce(Reduction::kSum, x, axes, /*keepdims=*/true) / count_along(x, axes);
}

Array over_deviation(const Array& x, const Array& variance, double eps) {
  return x * (1 / prim::map(ScalarOp::kSqrt, variance + in_range(0, inf, "eps", eps)));
}

Array standardized(const Array& x, const Dims& axes, double eps) {
  const Array values = within_safe_range(less_first(x, axes), axes);
  const Array centered = values - mean_of(values, axes);
  return over_deviation(centered, mean_of(centered * centered, axes), eps);
}

// The axes of `x` that one weight spans.
struct Features {
  // `values`, which must have one for each feature, lined up with them.
  Array line_up(const char* name, const ArrayLike& values, const Array& x) const {
    const Array given = values.array(x.dtype());
    Shape shape = sub_shape(x.shape(), first, end);
    if (given.shape() != shape) {
      throw ShapeError(message("the {} must have shape {}, got {}", name, shape, given.shape()));
    }
    shape.resize(x.ndim() - first, 1);
    return prim::reshape(given, shape);
  }

  Array affine(Array x, const OptionalArray& weight, const OptionalArray& bias) const {
    if (weight.has_value()) x = x * line_up("weight", weight, x);
    if (bias.has_value()) x = x + line_up("bias", bias, x);
    return x;
  }

  int first;
  int end;
};

constexpr Features kChannels = {1, 2};

// All but that of the channels.
Dims batch_axes(const Array& x) {
  if (x.ndim() < 2) {
    throw ShapeError(
        message("the input must have shape (batch, channels, ...), got {}", x.shape()));
  }
  Dims axes = axes_from(2, x);
  axes.insert_at(0, 0);
  return axes;
}

void check_groups(int64_t groups, int64_t channels) {
  if (channels % at_least(1, "num_groups", groups) == 0) return;
  throw ValueError(message("{} groups must divide the channels, {}", groups, channels));
}

}  // namespace

Array layer_norm(const ArrayLike& x, const Ints& normalized_shape, const OptionalArray& weight,
                 const OptionalArray& bias, double eps) {
  const auto scope = scope_of::layer_norm(x, normalized_shape, weight, bias, eps);
  const Widened wide(x);
  const Features features = {leading_axes(*wide, normalized_shape.values()), wide->ndim()};
  return wide.narrow(
      features.affine(standardized(*wide, axes_from(features.first, *wide), eps), weight, bias));
}

Array rms_norm(const ArrayLike& x, const Ints& normalized_shape, const OptionalArray& weight,
               std::optional<double> eps) {
  const auto scope = scope_of::rms_norm(x, normalized_shape, weight, eps);
  const Widened wide(x);
  const Features features = {leading_axes(*wide, normalized_shape.values()), wide->ndim()};
  const Dims axes = axes_from(features.first, *wide);
  const Array values = within_safe_range(*wide, axes);
  const double rounding = wide->dtype() == float64 ? std::numeric_limits<double>::epsilon()
                                                   : std::numeric_limits<float>::epsilon();
  const Array y = over_deviation(values, mean_of(values * values, axes), eps.value_or(rounding));
  return wide.narrow(features.affine(y, weight, none));
}

Array group_norm(const ArrayLike& x, Int num_groups, const OptionalArray& weight,
                 const OptionalArray& bias, double eps) {
  const auto scope = scope_of::group_norm(x, num_groups, weight, bias, eps);
  const Widened wide(x);
  batch_axes(*wide);
  check_groups(num_groups, wide->shape(1));
  const int64_t size = element_count(sub_shape(wide->shape(), 1, wide->ndim())) / num_groups;
  const Array y = standardized(prim::reshape(*wide, {wide->shape(0), num_groups, size}), {2}, eps);
  return wide.narrow(kChannels.affine(prim::reshape(y, wide->shape()), weight, bias));
}

Array batch_norm(const ArrayLike& x, const OptionalArray& mean, const OptionalArray& variance,
                 const OptionalArray& weight, const OptionalArray& bias, double eps) {
  const auto scope = scope_of::batch_norm(x, mean, variance, weight, bias, eps);
  if (mean.has_value() != variance.has_value()) {
    throw ValueError("give both the mean and the variance, or neither");
  }
  const Widened wide(x);
  const Dims axes = batch_axes(*wide);
  const Array y = mean.has_value()
                      ? over_deviation(*wide - kChannels.line_up("mean", mean, *wide),
                                       kChannels.line_up("variance", variance, *wide), eps)
                      : standardized(*wide, axes, eps);
  return wide.narrow(kChannels.affine(y, weight, bias));
}

LayerNorm::LayerNorm(const Ints& normalized_shape, const Options& options)
    : shape_(normalized_shape.values()), eps_(options.eps) {
  const OpScope scope("LayerNorm");
  in_range(0, inf, "eps", eps_);
  if (!options.elementwise_affine) return;
  weight_ = &parameter("weight", ones(shape_));
  if (options.bias) bias_ = &parameter("bias", zeros(shape_));
}

Array LayerNorm::construct(const Array& x) const {
  const CallScope scope("LayerNorm", x, if_present(weight_), if_present(bias_));
  return layer_norm(x, shape_, if_present(weight_), if_present(bias_), eps_);
}

RmsNorm::RmsNorm(const Ints& normalized_shape, const Options& options)
    : shape_(normalized_shape.values()), eps_(options.eps) {
  const OpScope scope("RmsNorm");
  in_range(0, inf, "eps", eps_.value_or(0));
  if (options.elementwise_affine) weight_ = &parameter("weight", ones(shape_));
}

Array RmsNorm::construct(const Array& x) const {
  const CallScope scope("RmsNorm", x, if_present(weight_));
  return rms_norm(x, shape_, if_present(weight_), eps_);
}

GroupNorm::GroupNorm(Int num_groups, Int num_channels, const Options& options)
    : groups_(num_groups), eps_(options.eps) {
  const OpScope scope("GroupNorm");
  in_range(0, inf, "eps", eps_);
  check_groups(groups_, at_least(1, "num_channels", num_channels));
  if (!options.affine) return;
  weight_ = &parameter("weight", ones(num_channels.value));
  bias_ = &parameter("bias", zeros(num_channels.value));
}

Array GroupNorm::construct(const Array& x) const {
  const CallScope scope("GroupNorm", x, if_present(weight_), if_present(bias_));
  return group_norm(x, groups_, if_present(weight_), if_present(bias_), eps_);
}

BatchNorm::BatchNorm(Int num_features, const Options& options)
    : options_(options),
      mean_(buffer("running_mean", zeros(num_features.value))),
      variance_(buffer("running_var", ones(num_features.value))),
      batches_(buffer("num_batches_tracked", array(0, int64))) {
  const OpScope scope("BatchNorm");
  in_range(0, inf, "eps", options.eps);
  check_probability(options.momentum, "momentum");
  if (!options.affine) return;
  weight_ = &parameter("weight", ones(num_features.value));
  bias_ = &parameter("bias", zeros(num_features.value));
}

Array BatchNorm::construct(const Array& x) const {
  const CallScope scope("BatchNorm", x, if_present(weight_), if_present(bias_));
  if (!training()) {
    return batch_norm(x, mean_, variance_, if_present(weight_), if_present(bias_), options_.eps);
  }
  const Dims axes = batch_axes(x);
  if (x.shape(1) != mean_.size() || count_along(x, axes) < 2) {
    throw ShapeError(message("training needs {} channels of two or more values, got shape {}",
                             mean_.size(), x.shape()));
  }
  Array y = batch_norm(x, none, none, if_present(weight_), if_present(bias_), options_.eps);
  const Widened seen(prim::stop_gradient(x));
  const auto blend = [&](Array& running, const Array& latest) {
    running = prim::cast(running + options_.momentum * (latest - running), running.dtype());
  };
  blend(mean_, mean_along(*seen, axes));
  blend(variance_, variance_along(*seen, axes, {.ddof = 1}));
  batches_ = batches_ + 1;
  return y;
}

}  // namespace weft::nn
