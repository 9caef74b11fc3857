#pragma once

#include "weft/array/array.h"
#include "weft/graph/nn/cell.h"

// Convolution and pooling. Images have shape (batch, channels, height, width), or lack the first
// axis. A size, stride, padding or dilation is one integer, or one each for height and width.
namespace weft {
namespace nn {

struct ConvolutionOptions {
  KeywordsOnly _ = KeywordsOnly();
  Ints stride = 1;
  Ints padding = 0;  // Zeros, on both sides.
  Ints dilation = 1;
  Int groups = 1;  // The channels are split into this many, which are convolved apart.
};

}  // namespace nn

namespace detail {

// How a window moves over an image. Each member has the height's value, then the width's.
struct Sweep {
  Sweep(const Ints& size, const Ints& stride, const Ints& padding, const Ints& dilation);

  Shape size;
  Shape stride;
  Shape padding;
  Shape dilation;
};

}  // namespace detail

namespace nn {

// The cross-correlation of `input` with `weight`, whose shape is (out_channels, in_channels /
// groups, height, width), plus a `bias` for each output channel.
template <class = void>
Array conv2d(const ArrayLike& input, const ArrayLike& weight, const OptionalArray& bias = none,
             const ConvolutionOptions& options = {});

struct Conv2dOptions {
  KeywordsOnly _ = KeywordsOnly();
  Ints stride = 1;
  Ints padding = 0;
  Ints dilation = 1;
  Int groups = 1;
  bool bias = true;
};

// `conv2d` with the parameters "weight" and "bias".
class Conv2d : public Cell<Conv2d> {
 public:
  using Options = Conv2dOptions;
  Conv2d(Int in_channels, Int out_channels, const Ints& kernel_size, const Options& options = {});

  Array construct(const Array& x) const;

 private:
  ConvolutionOptions options_;
  const Array* weight_;
  const Array* bias_ = nullptr;
};

struct MaxPool2dOptions {
  KeywordsOnly _ = KeywordsOnly();
  Ints stride = {};  // By default, the kernel's size.
  Ints padding = 0;  // At most half the kernel's size. It never wins.
  Ints dilation = 1;
};

// The largest value in each window. Of values that tie, the first gets the gradient.
class MaxPool2d : public Cell<MaxPool2d> {
 public:
  using Options = MaxPool2dOptions;
  explicit MaxPool2d(const Ints& kernel_size, const Options& options = {});

  Array construct(const Array& x) const;

 private:
  detail::Sweep sweep_;
};

struct AvgPool2dOptions {
  KeywordsOnly _ = KeywordsOnly();
  Ints stride = {};               // By default, the kernel's size.
  Ints padding = 0;               // Zeros, at most half the kernel's size.
  bool count_include_pad = true;  // Whether those zeros count towards the mean.
};

// The mean of each window.
class AvgPool2d : public Cell<AvgPool2d> {
 public:
  using Options = AvgPool2dOptions;
  explicit AvgPool2d(const Ints& kernel_size, const Options& options = {});

  Array construct(const Array& x) const;

 private:
  detail::Sweep sweep_;
  bool count_include_pad_;
};

}  // namespace nn
}  // namespace weft

// The overloads that leave out arguments.
#include "weft/graph/nn/generated/images.inc"  // IWYU pragma: export
