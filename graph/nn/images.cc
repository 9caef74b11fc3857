// The work is done on views with the batch axis last. Neighbouring windows then lie side by side
// for whole batches, so even tiny images are read, and their gradients written, in long runs.

#include "weft/graph/nn/images.h"

#include <vector>

#include "weft/array/prim.h"
#include "weft/graph/nn/generated/scopes.h"
#include "weft/graph/nn/support.h"

namespace weft {
namespace detail {
namespace {

Shape pair_of(const char* name, const Ints& given, int64_t lowest) {
  const Shape& values = given.values();
  if (values.empty() || values.size() > 2) {
    throw ValueError(message("{} must be one integer or two, got {}", name, values));
  }
  return {at_least(lowest, name, values[0]), at_least(lowest, name, values.back())};
}

Sweep pooling_sweep(const char* layer, const Ints& size, const Ints& stride, const Ints& padding,
                    const Ints& dilation) {
  const OpScope scope(layer);
  Sweep sweep(size, stride.values().empty() ? size : stride, padding, dilation);
  if (sweep.padding[0] > sweep.size[0] / 2 || sweep.padding[1] > sweep.size[1] / 2) {
    throw ValueError(
        message("padding {} is more than half of kernel_size {}", sweep.padding, sweep.size));
  }
  return sweep;
}

// To (channels, height, width, batch).
Array batch_last(const Array& images) {
  if (images.ndim() == 3) return prim::insert_axis(images, 3);
  if (images.ndim() == 4) return prim::move_axis(images, 0, 3);
  throw ShapeError(message("the input must have shape ([batch,] channels, height, width), got {}",
                           images.shape()));
}

// The inverse, to the rank of `like`.
Array batch_first(const Array& planes, const Array& like) {
  return like.ndim() == 3 ? prim::drop_axes(planes, {3}) : prim::move_axis(planes, 3, 0);
}

Array padded(const Array& planes, const Shape& padding, double fill) {
  Shape shape = planes.shape();
  Subarray interior = prim::whole_region(planes.ndim());
  for (const int side : {0, 1}) {
    shape[1 + side] = checked_add(shape[1 + side], checked_multiply(2, padding[side]));
    interior.start[1 + side] = padding[side];
  }
  if (shape == planes.shape()) return planes;
  checked_size(shape, planes.dtype().itemsize());
  Array canvas = prim::broadcast(prim::constant(fill, planes.dtype(), planes.device()), shape);
  prim::update_slice(canvas, interior, planes);
  return canvas;
}

// From (channels, height, width, batch) to (channels, window's height, window's width, windows
// down, windows across, batch).
Array windows_of(const Array& planes, const Sweep& sweep, double fill) {
  Array x = padded(planes, sweep.padding, fill);
  for (const int side : {0, 1}) {
    const int axis = 1 + 2 * side;
    if (checked_multiply(sweep.size[side] - 1, sweep.dilation[side]) >= x.shape(axis)) {
      throw ShapeError(
          message("a kernel of size {} and dilation {} does not fit in images of size "
                  "{} with padding {}",
                  sweep.size, sweep.dilation, sub_shape(planes.shape(), 1, 3), sweep.padding));
    }
    x = prim::window(x, {axis, sweep.stride[side], sweep.dilation[side]}, sweep.size[side]);
    x = prim::move_axis(x, x.ndim() - 1, 1 + side);
  }
  return x;
}

Array sum_of_each(const Array& windows) { return prim::reduce(Reduction::kSum, windows, {1, 2}); }

// Whether each place in each window holds a pixel, rather than padding.
Array pixels_in_windows(const Shape& planes, Device device, const Sweep& sweep) {
  const Array pixel = prim::constant(true, bool_, device);
  return windows_of(prim::broadcast(pixel, {1, planes[1], planes[2], 1}), sweep, 0);
}

// The first of equal pixels takes the whole gradient, whereas `max` would share it out.
Array largest_of_each(const Array& planes, const Sweep& sweep) {
  const Array windows = windows_of(planes, sweep, -inf);
  const auto backward = [shape = planes.shape(), sweep](const prim::Reversal& reversal) {
    const auto first_largest = [](const Array& values) {
      return prim::reduce(Reduction::kArgMax, values, {1, 2}, /*keepdims=*/true);
    };
    const Array& x = reversal.inputs[0];
    Array winners = first_largest(x);
    if (sweep.padding != Shape{0, 0}) {
      // In a window that is all minus infinity, padding may come before the first pixel.
      const Array first_pixel = first_largest(pixels_in_windows(shape, x.device(), sweep));
      winners = prim::map(ScalarOp::kMaximum, winners, first_pixel);
    }
    const Array places = prim::reshape(prim::iota(x.shape(1) * x.shape(2), x.device()),
                                       {x.shape(1), x.shape(2), 1, 1, 1});
    const Array won = prim::cast(places, int32) == prim::cast(winners, int32);
    return std::vector{
        prim::select(won, prim::reshape(reversal.cotangents[0], winners.shape()), 0)};
  };
  const Array largest = prim::reduce(Reduction::kMax, windows, {1, 2});
  return prim::with_derivative({&largest, 1}, {&windows, 1}, backward)[0];
}

}  // namespace

Sweep::Sweep(const Ints& size, const Ints& stride, const Ints& padding, const Ints& dilation)
    : size(pair_of("kernel_size", size, 1)),
      stride(pair_of("stride", stride, 1)),
      padding(pair_of("padding", padding, 0)),
      dilation(pair_of("dilation", dilation, 1)) {}

}  // namespace detail

namespace nn {

using namespace detail;

template <>
Array conv2d(const ArrayLike& input, const ArrayLike& weight, const OptionalArray& bias,
             const ConvolutionOptions& options) {
  const auto scope = scope_of::conv2d(input, weight, bias, options);
  const Array images = input.array();
  const Array filters = weight.array();
  const Array planes = batch_last(images);
  const int64_t groups = at_least(1, "groups", options.groups);
  if (filters.ndim() != 4 || filters.shape(0) % groups != 0 ||
      checked_multiply(filters.shape(1), groups) != planes.shape(0)) {
    throw ShapeError(
        message("for {} channels in {} groups, the weight must have shape (a multiple of "
                "the groups, channels / groups, height, width), got {}",
                planes.shape(0), groups, filters.shape()));
  }
  const int64_t outputs = filters.shape(0);
  const Sweep sweep(sub_shape(filters.shape(), 2, 4), options.stride, options.padding,
                    options.dilation);
  const Array windows = windows_of(prim::in_c_order(planes), sweep, 0);
  Shape shape = sub_shape(windows.shape(), 3, 6);
  const int64_t depth = element_count(sub_shape(filters.shape(), 1, 4));
  const Array product = prim::matmul(prim::reshape(filters, {groups, outputs / groups, depth}),
                                     prim::reshape(windows, {groups, depth, element_count(shape)}));
  shape.insert_at(0, outputs);
  const Array sums = prim::reshape(product, shape);
  if (!bias.has_value()) return batch_first(sums, images);
  const Array offsets = bias.array(sums.dtype());
  if (offsets.shape() != Shape{outputs}) {
    throw ShapeError(
        message("the bias must have shape {}, got {}", Shape{outputs}, offsets.shape()));
  }
  return batch_first(sums + prim::reshape(offsets, {outputs, 1, 1, 1}), images);
}

Conv2d::Conv2d(Int in_channels, Int out_channels, const Ints& kernel_size, const Options& options)
    : options_{.stride = options.stride,
               .padding = options.padding,
               .dilation = options.dilation,
               .groups = options.groups} {
  const OpScope scope("Conv2d");
  const Sweep sweep(kernel_size, options.stride, options.padding, options.dilation);
  const int64_t groups = at_least(1, "groups", options.groups);
  if (at_least(1, "in_channels", in_channels) % groups != 0 ||
      at_least(1, "out_channels", out_channels) % groups != 0) {
    throw ValueError(message("{} groups must divide both in_channels, {}, and out_channels, {}",
                             groups, in_channels.value, out_channels.value));
  }
  const Shape shape = {out_channels, in_channels / groups, sweep.size[0], sweep.size[1]};
  const int64_t fan_in = checked_size(shape, 1) / out_channels;
  weight_ = &parameter("weight", initial_weights(shape, fan_in));
  if (options.bias) bias_ = &parameter("bias", initial_weights({out_channels}, fan_in));
}

Array Conv2d::construct(const Array& x) const {
  return conv2d(for_product(x), for_product(*weight_), if_present(bias_), options_);
}

MaxPool2d::MaxPool2d(const Ints& kernel_size, const Options& options)
    : sweep_(pooling_sweep("MaxPool2d", kernel_size, options.stride, options.padding,
                           options.dilation)) {}

Array MaxPool2d::construct(const Array& x) const {
  const CallScope scope("MaxPool2d", x, Attribute("kernel_size", Ints(sweep_.size)));
  const Widened wide(x);
  return wide.narrow(batch_first(largest_of_each(batch_last(*wide), sweep_), x));
}

AvgPool2d::AvgPool2d(const Ints& kernel_size, const Options& options)
    : sweep_(pooling_sweep("AvgPool2d", kernel_size, options.stride, options.padding, 1)),
      count_include_pad_(options.count_include_pad) {}

Array AvgPool2d::construct(const Array& x) const {
  const CallScope scope("AvgPool2d", x, Attribute("kernel_size", Ints(sweep_.size)));
  const Widened wide(x);
  const Array planes = batch_last(*wide);
  const Array sums = sum_of_each(windows_of(planes, sweep_, 0));
  if (count_include_pad_) return wide.narrow(batch_first(sums / element_count(sweep_.size), x));
  const Array pixels = pixels_in_windows(planes.shape(), x.device(), sweep_);
  const Array counts = sum_of_each(prim::cast(pixels, sums.dtype()));
  return wide.narrow(batch_first(sums / counts, x));
}

}  // namespace nn
}  // namespace weft
