#include "weft/array/index.h"

#include "weft/array/base/error.h"
#include "weft/array/ir/node.h"
#include "weft/array/prim/call_scope.h"
#include "weft/array/prim/common_type.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/overflow.h"
#include "weft/array/prim/traced_number.h"
#include "weft/array/schedule/backend.h"
#include "weft/array/selection.h"

namespace weft {

using detail::Attribute;
using detail::CallScope;
using detail::Combine;
using detail::IndexList;
using detail::OpScope;
using detail::ScalarOp;
using detail::Selection;
namespace prim = detail::prim;

namespace {

// While a slice shares the buffer, a write has to copy all of it. An array that is being written
// piece by piece therefore hands out copies of its pieces, and such a loop takes linear time.
bool would_hinder_writes(const detail::Node& part, const Array& whole) {
  return part.computed() && part.buffer()->written() && 2 * part.size < whole.size();
}

// A few elements that the caller keeps would keep all of a large array alive, and copying them
// costs about as much as making the slice did.
bool would_pin_memory(const detail::Node& part, const Array& whole) {
  constexpr int64_t kSmallPart = 4 << 10;
  constexpr int64_t kLargeWhole = 16 * kSmallPart;
  if (part.abstract || part.is_borrowed() || part.size == 0 || part.bytes() > kSmallPart ||
      part.size > part.backend.traits().eager_limit) {
    return false;
  }
  return (part.computed() ? part.buffer()->bytes() : detail::node_of(whole)->bytes()) >=
         kLargeWhole;
}

Array copy_if_sharing_costs(Array part, const Array& whole) {
  const detail::Node& node = *detail::node_of(part);
  if (would_hinder_writes(node, whole)) return detail::contiguous(prim::copy(part));
  return would_pin_memory(node, whole) ? prim::copy(part) : std::move(part);
}

// One value under a mask is a `select`, which fuses and has no shape that depends on data.
const Array* mask_to_select_with(const Array& target, std::span<const Index> indices,
                                 const ArrayLike& value) {
  const bool is_0d = value.if_scalar() != nullptr ||
                     (value.if_array() != nullptr && value.if_array()->ndim() == 0);
  return is_0d ? Selection::sole_mask(target.shape(), indices) : nullptr;
}

void check_iterable(const Array& array) {
  if (array.ndim() > 0) return;
  const OpScope scope("begin");
  throw DTypeError("cannot iterate over a 0-d array");
}

}  // namespace

Array Index::from_list(const ArrayLike& list) {
  const OpScope scope("index");
  const Array array = list.array();
  return array.size() == 0 && detail::is_float(array.dtype()) ? prim::cast(array, int64) : array;
}

Array detail::index(const Array& array, std::span<const Index> indices) {
  const CallScope scope("index", array, IndexList{indices});
  if (const Array* mask = Selection::sole_mask(array.shape(), indices)) {
    return prim::compress(array, *mask);
  }
  return copy_if_sharing_costs(Selection(array.shape(), indices).read(array), array);
}

Array detail::index_with_each(const Array& array, const std::vector<Array>& indices) {
  return index(array, std::vector<Index>(indices.begin(), indices.end()));
}

Array Array::read(std::initializer_list<Index> indices) const {
  return detail::index(*this, indices);
}

Array Array::operator()(const Index& i) const { return read({i}); }
Array Array::operator()(const Index& i, const Index& j) const { return read({i, j}); }
Array Array::operator()(const Index& i, const Index& j, const Index& k) const {
  return read({i, j, k});
}
Array Array::operator()(const Index& i, const Index& j, const Index& k, const Index& l) const {
  return read({i, j, k, l});
}

Array::Iterator Array::begin() const {
  check_iterable(*this);
  return {*this, 0};
}
Array::Iterator Array::end() const {
  check_iterable(*this);
  return {*this, shape()[0]};
}
Array Array::Iterator::operator*() const { return (*array_)(row_); }

Writer Array::at(const Index& i) & { return {*this, {i}}; }
Writer Array::at(const Index& i, const Index& j) & { return {*this, {i, j}}; }
Writer Array::at(const Index& i, const Index& j, const Index& k) & { return {*this, {i, j, k}}; }
Writer Array::at(const Index& i, const Index& j, const Index& k, const Index& l) & {
  return {*this, {i, j, k, l}};
}

Writer detail::at(Array& array, std::span<const Index> indices) { return {array, indices}; }

void Writer::operator=(const ArrayLike& value) && {
  const CallScope scope("at", target_, IndexList{indices_}, value);
  const Array converted = value.array(target_.dtype());
  if (const Array* mask = mask_to_select_with(target_, indices_, value)) {
    target_ = prim::select(*mask, converted, target_);
  } else {
    Selection(target_.shape(), indices_).write(target_, converted);
  }
}

void Writer::update(ScalarOp op, const ArrayLike& value) {
  const CallScope scope("at", target_, IndexList{indices_}, value, Attribute("op", info(op).name));
  if (const Array* mask = mask_to_select_with(target_, indices_, value)) {
    // An element that the mask leaves alone must not overflow.
    const Array chosen =
        prim::checks_overflow(target_.dtype()) ? prim::select(*mask, target_, 0) : target_;
    target_ = prim::select(*mask, prim::map_onto(op, chosen, value), target_);
    return;
  }
  const Selection selection(target_.shape(), indices_);
  // A statement of its own, so that the slice that was read is gone before the write.
  const Array updated = prim::map_onto(op, selection.read(target_), value);
  selection.write(target_, updated);
}

void Writer::accumulate(ScalarOp op, const ArrayLike& values) {
  if (!Selection::may_repeat(indices_)) return update(op, values);
  const CallScope scope("at", target_, IndexList{indices_}, values, Attribute("op", info(op).name),
                        Attribute("unbuffered", true));
  const Selection selection(target_.shape(), indices_);
  const prim::CommonType type(prim::promotion_of(target_, values));
  detail::check_same_kind(type.result(), target_.dtype());
  // Terms may cancel, and so keep their digits. Rounding cannot change which value is the least.
  Array operand = op == ScalarOp::kAdd ? type.operand(values) : values.array(type.result());
  if (prim::is_number(values)) operand = prim::transfer(operand, target_.device());
  if (op == ScalarOp::kAdd) {
    selection.accumulate(target_, prim::widen_terms(operand), Combine::kAdd);
  } else {
    selection.accumulate(target_, prim::widen_half(operand),
                         op == ScalarOp::kMinimum ? Combine::kMin : Combine::kMax);
  }
}

void Writer::add(const ArrayLike& values) && { accumulate(ScalarOp::kAdd, values); }
void Writer::min(const ArrayLike& values) && { accumulate(ScalarOp::kMinimum, values); }
void Writer::max(const ArrayLike& values) && { accumulate(ScalarOp::kMaximum, values); }

void Writer::operator+=(const ArrayLike& value) && { update(ScalarOp::kAdd, value); }
void Writer::operator-=(const ArrayLike& value) && { update(ScalarOp::kSubtract, value); }
void Writer::operator*=(const ArrayLike& value) && { update(ScalarOp::kMultiply, value); }
void Writer::operator/=(const ArrayLike& value) && { update(ScalarOp::kDivide, value); }
void Writer::operator%=(const ArrayLike& value) && { update(ScalarOp::kRemainder, value); }
void Writer::operator&=(const ArrayLike& value) && { update(ScalarOp::kBitwiseAnd, value); }
void Writer::operator|=(const ArrayLike& value) && { update(ScalarOp::kBitwiseOr, value); }
void Writer::operator^=(const ArrayLike& value) && { update(ScalarOp::kBitwiseXor, value); }
void Writer::operator<<=(const ArrayLike& value) && { update(ScalarOp::kLeftShift, value); }
void Writer::operator>>=(const ArrayLike& value) && { update(ScalarOp::kRightShift, value); }

}  // namespace weft
