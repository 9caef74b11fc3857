#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/graph/rules/change.h"

namespace weft::detail {

enum class Sweep : uint8_t {
  kReverse,
  kForward,
  // Backwards through a custom rule, to get its transpose. Its factors may depend on the function's
  // inputs though they are not on the tape, and so are no constants.
  kTransposed,
};

// What flows back to a node, or in forward mode its tangent, and the one place that decides when a
// zero stops NaN and infinity.
//
// A structural zero does: it would be zero for all nearby inputs too, because it comes from a
// branch or an element that was not taken, from a constant factor, or from the seed. Any other zero
// times infinity stands for a limit that the chain rule cannot find, and gives NaN. So a cotangent
// carries its support: a mask that is false at its structural zeros.
//
// A support only ever chooses between two forms of one product. An enclosing transform, to which
// the factor or the seed may be no constant, therefore still finds the derivative by them.
class Cotangent {
 public:
  // With no structural zeros.
  explicit Cotangent(Array value) : value_(std::move(value)) {}
  Cotangent(Array value, std::optional<Array> support, bool tracks_support)
      : value_(std::move(value)), support_(std::move(support)), tracks_support_(tracks_support) {}

  // Every zero of `value` is structural.
  static Cotangent seed(const Array& value, bool tracks_support);

  const Array& value() const { return value_; }
  // It broadcasts to the value's shape, and is absent if there are no structural zeros.
  const std::optional<Array>& support() const { return support_; }

  // The same, with a support even if that is all true.
  Cotangent with_support() const;

  // The chain rule, for a partial derivative that depends on the inputs.
  Cotangent times(const Array& partial) const;
  // The same, for one that is zero wherever `constant` is, whatever the inputs.
  Cotangent times(const Array& partial, const Array& constant) const;
  // The same, for one that is the same for all nearby inputs.
  Cotangent times_constant(const Array& partial) const;
  Cotangent over_constant(const Array& divisor) const;
  // The same, for a `slope` that is constant on either side of a kink where `x` is 0, and 0 at it.
  Cotangent times_kinked(const Array& slope, const Array& x, Sweep sweep) const;

  // Zero where `taken` is false, or where `skipped` is true.
  Cotangent where(const Array& taken) const;
  Cotangent unless(const Array& skipped) const;

  // Another value, which has the same structural zeros.
  Cotangent with_value(Array value) const { return {std::move(value), support_, tracks_support_}; }

  // `move` rearranges or adds up elements. It is applied to the support too, where a sum is "any".
  template <class Move>
  Cotangent moved(const Move& move) const {
    if (!support_ || !tracks_support_) return {move(value_), none, tracks_support_};
    return {move(value_), move(prim::broadcast(*support_, value_.shape())), true};
  }

  // `write` puts its second argument, a zero, into part of its first. That part is then structural.
  template <class Write>
  Cotangent cleared(const Write& write) && {
    write(value_, prim::constant(0, value_.dtype(), value_.device()));
    if (!tracks_support_) return Cotangent(std::move(value_));
    support_ = prim::broadcast(*with_support().support_, value_.shape());
    write(*support_, prim::constant(false, bool_, value_.device()));
    return std::move(*this);
  }

  Cotangent operator+(const Cotangent& other) const;

 private:
  // `value`, whose support is this one's where `mask()` holds.
  template <class Mask>
  Cotangent narrowed(Array value, const Mask& mask) const;

  Array value_;
  std::optional<Array> support_;
  // Whether what is made from this one gets a support. That takes work, which is wasted unless a
  // partial derivative that may be infinite is still to come.
  bool tracks_support_ = false;
};

// The sum of what has flowed back to one node so far. Parts are added where they belong, so a loop
// over the rows of an array is differentiated in linear time.
class CotangentSum {
 public:
  CotangentSum(const Node& node, bool tracks_support);

  const Shape& shape() const { return value_.node().shape(); }
  bool empty() const { return value_.empty(); }
  // False once a part has had no structural zeros, since the sum then has none.
  bool tracks_support() const { return support_.has_value(); }

  // Zeros if nothing has arrived.
  Array value() { return value_.total(); }
  // The sum, on its way to `next`.
  Cotangent bound_for(const CotangentSum& next);
  // The same, but it lets go of its arrays, which may then be written in place.
  Cotangent hand_over_to(const CotangentSum& next);

  // `part` has the node's shape, or one that the node was broadcast to.
  void add(const Cotangent& part);
  void add_in(const Subarray& region, const Cotangent& part);
  void add_at(std::span<const Array> indices, int axis, const Cotangent& part);

  // The arrays that it holds, so that it can be continued inside a traced function.
  Change state() const;
  void restore(Change state);
  // Adds what such a function has summed from nothing.
  void add(const Change& part);

  // Takes every element to be reached, which saves the work of finding those that are not.
  void drop_support() { support_.reset(); }

 private:
  class Sum {
   public:
    Sum(const Node& node, DType dtype) : node_(node), dtype_(dtype) {}

    bool empty() const { return !total_.has_value(); }
    const Node& node() const { return node_; }
    Array& total();
    const std::optional<Array>& so_far() const { return total_; }
    void restore(std::optional<Array> total) { total_ = std::move(total); }

    void add(const Array& part);
    void add_in(const Subarray& region, const Array& part);

   private:
    const Node& node_;
    DType dtype_;
    std::optional<Array> total_;
  };

  Sum value_;
  std::optional<Sum> support_;
};

// Whether `x` is known, at no cost, to be one number and not zero. Most factors and seeds are.
bool is_nonzero_number(const Array& x);

// A copy of `x` that does not keep the memory of `x` from being written in place.
Array own_copy(const Array& x);

// A product in which a zero on either side wins. To its own derivative, the zeros of `a` are
// structural. That is sound even if `a` varies: there the product changes by the change of `a`
// times `b`, however steep `b` is.
Array mul_zero(const ArrayLike& a, const ArrayLike& b);

}  // namespace weft::detail
