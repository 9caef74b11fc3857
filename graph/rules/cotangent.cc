#include "weft/graph/rules/cotangent.h"

#include <algorithm>

#include "weft/array/host.h"
#include "weft/array/ir/node.h"
#include "weft/array/prim/emit.h"

namespace weft::detail {
namespace {

Array chain(ScalarOp product, const Array& a, const Array& b) {
  const DType dtype = promote(a.dtype(), b.dtype());
  return prim::emit({.op = product, .is_chain_rule = true}, dtype, prim::cast(a, dtype),
                    prim::cast(b, dtype));
}

// Undoes a broadcast.
Array sum_to(const Array& x, const Shape& shape) {
  Dims axes;
  const int added = x.ndim() - shape.size();
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (x.shape()[axis] != (axis < added ? 1 : shape[axis - added])) axes.push_back(axis);
  }
  return prim::reshape(axes.empty() ? x : prim::reduce(Reduction::kSum, x, axes, true), shape);
}

// The support in the shape of the value.
Array mask_of(const Cotangent& part) {
  return prim::broadcast(*part.with_support().support(), part.value().shape());
}

}  // namespace

bool is_nonzero_number(const Array& x) {
  const Node& node = *node_of(x);
  const bool is_number =
      node.size == 1 ||
      (node.size > 1 && std::ranges::all_of(node.layout.strides, [](int64_t s) { return s == 0; }));
  return is_number && node.computed() && node.buffer()->data() != nullptr &&
         Scalar::load(node.dtype, node.data()).real().as<double>() != 0;
}

Array own_copy(const Array& x) {
  const Array copy = prim::copy(x);
  return node_of(copy)->abstract ? copy : contiguous(copy);
}

Array mul_zero(const ArrayLike& a, const ArrayLike& b) {
  return prim::map(ScalarOp::kMulZero, a, b);
}

template <class Mask>
Cotangent Cotangent::narrowed(Array value, const Mask& mask) const {
  if (!tracks_support_) return Cotangent(std::move(value));
  return {std::move(value), support_ ? *support_ & mask() : mask(), true};
}

Cotangent Cotangent::seed(const Array& value, bool tracks_support) {
  if (!tracks_support || is_nonzero_number(value)) return Cotangent(value);
  return {value, value != 0, true};
}

Cotangent Cotangent::with_support() const {
  if (support_) return *this;
  return {value_, prim::constant(true, bool_, value_.device()), tracks_support_};
}

Cotangent Cotangent::times(const Array& partial) const {
  const Array product = chain(ScalarOp::kMultiply, value_, partial);
  if (!support_) return with_value(product);
  // Only a transform that follows can tell the second form from zero.
  const Array outside = is_tracked(product) ? chain(ScalarOp::kMulZero, value_, partial)
                                            : prim::constant(0, product.dtype(), product.device());
  return with_value(prim::select(*support_, product, outside));
}

Cotangent Cotangent::times(const Array& partial, const Array& constant) const {
  Cotangent product = times(partial);
  if (is_nonzero_number(constant)) return product;
  Array varies = constant != 0;
  return narrowed(prim::select(varies, product.value_, chain(ScalarOp::kMulZero, partial, value_)),
                  [&] { return varies; });
}

// A constant is not the limit of anything, so any zero wins against it, structural or not.
Cotangent Cotangent::times_constant(const Array& partial) const {
  const Array product = mul_zero(partial, value_);
  if (is_nonzero_number(partial)) return with_value(product);
  return narrowed(product, [&] { return partial != 0; });
}

// Where the cotangent vanishes at the kink, the whole may be smooth, as `square(abs(x))` is. Its
// second derivative then needs the square of the slope on either side, which the subgradient of 0
// has lost. So the slope is written there as a root, which is 0 too, but has an infinite
// derivative. Only reverse mode has seen what follows the kink.
Cotangent Cotangent::times_kinked(const Array& slope, const Array& x, Sweep sweep) const {
  if (!is_tracked(x)) return times_constant(slope);
  Array may_be_smooth = x == 0;
  if (sweep == Sweep::kReverse) may_be_smooth = may_be_smooth & (prim::stop_gradient(value_) == 0);
  if (support_) may_be_smooth = may_be_smooth & *support_;
  return times_constant(prim::select(may_be_smooth, prim::map(ScalarOp::kSqrt, x), slope));
}

Cotangent Cotangent::over_constant(const Array& divisor) const {
  return with_value(mul_zero(1 / divisor, value_));
}

Cotangent Cotangent::where(const Array& taken) const {
  return narrowed(prim::select(taken, value_, 0), [&] { return taken; });
}

Cotangent Cotangent::unless(const Array& skipped) const {
  return narrowed(prim::select(skipped, 0, value_), [&] { return !skipped; });
}

Cotangent Cotangent::operator+(const Cotangent& other) const {
  if (!support_ || !other.support_) return {value_ + other.value_, none, tracks_support_};
  return {value_ + other.value_, *support_ | *other.support_, tracks_support_};
}

Array& CotangentSum::Sum::total() {
  if (empty()) {
    total_ = prim::broadcast(prim::constant(0, dtype_, Device(node_.backend)), node_.shape());
  }
  return *total_;
}

void CotangentSum::Sum::add(const Array& part) {
  const Array fitted = prim::cast(sum_to(part, node_.shape()), dtype_);
  total_ = empty() ? fitted : *total_ + fitted;
}

void CotangentSum::Sum::add_in(const Subarray& region, const Array& part) {
  const Array sum = empty() ? part : prim::subarray(*total_, region, part.shape()) + part;
  prim::update_slice(total(), region, sum);
}

CotangentSum::CotangentSum(const Node& node, bool tracks_support) : value_(node, node.dtype) {
  if (tracks_support) support_.emplace(node, bool_);
}

Change CotangentSum::state() const {
  return {value_.so_far(), tracks_support(), support_ ? support_->so_far() : std::nullopt};
}

void CotangentSum::restore(Change state) {
  value_.restore(std::move(state.value));
  support_.reset();
  if (state.tracks_support)
    support_.emplace(value_.node(), bool_).restore(std::move(state.support));
}

Cotangent CotangentSum::bound_for(const CotangentSum& next) {
  if (!support_) return {value(), none, next.tracks_support()};
  return {value(), support_->total(), next.tracks_support()};
}

Cotangent CotangentSum::hand_over_to(const CotangentSum& next) {
  Cotangent sum = bound_for(next);
  restore({});
  return sum;
}

void CotangentSum::add(const Change& part) {
  if (part.value) add(Cotangent(*part.value, part.support, tracks_support()));
}

void CotangentSum::add(const Cotangent& part) {
  value_.add(part.value());
  if (!part.support()) drop_support();
  if (support_) support_->add(mask_of(part));
}

void CotangentSum::add_in(const Subarray& region, const Cotangent& part) {
  value_.add_in(region, part.value());
  if (!part.support() && part.value().size() == value_.node().size) drop_support();
  if (support_) support_->add_in(region, mask_of(part));
}

void CotangentSum::add_at(std::span<const Array> indices, int axis, const Cotangent& part) {
  prim::scatter(value_.total(), indices, axis, part.value(), Combine::kAdd);
  if (support_) prim::scatter(support_->total(), indices, axis, mask_of(part), Combine::kAdd);
}

}  // namespace weft::detail
