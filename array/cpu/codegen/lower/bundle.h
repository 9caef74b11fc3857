#pragma once

#include <span>

#include "weft/array/cpu/codegen/ir/builder.h"
#include "weft/array/types/dtype.h"
#include "weft/array/types/scalar_op.h"

namespace weft::detail::cpu::codegen {

// The type of a dtype's lanes. What is narrower than 4 bytes lies in an int32, extended by its sign
// or with zeros; so does a half float, as its bits.
Type lane_type(DType dtype);

// Some consecutive elements of one dtype, in as many vectors as they fill. Bools may be masks.
struct Bundle {
  // The bundle of what `function` makes of each vector, and of the others' in the same place.
  template <class Function, class... Others>
  Bundle map(DType result, const Function& function, const Others&... others) const {
    Bundle made = {result};
    for (int i = 0; i < vectors.size(); ++i) {
      made.vectors.push_back(function(vectors[i], others.vectors[i]...));
    }
    return made;
  }

  Type type() const { return vectors[0].type; }

  DType dtype;
  SmallVector<Value, 4> vectors = {};
};

// How many elements are computed together. Lanes past those hold anything.
class Lanes {
 public:
  // `size` is at most kMostLanes. With the word `count`, only so many of them are real.
  Lanes(Builder& builder, int size, Value count = {})
      : builder_(&builder), size_(size), count_(count) {}

  Builder& builder() const { return *builder_; }
  int size() const { return size_; }
  Value count() const { return count_; }
  int vectors(Type type) const { return (size_ - 1) / builder_->lanes(type) + 1; }

  // The mask of the real lanes in a vector that starts at element `first`, or absent for all.
  Value real_from(int first, Type type) const;

  Bundle repeat(DType dtype, Value vector) const;
  Bundle load(DType dtype, const Place& place) const;
  // The bundle has no masks. `op` is kStore or kStream.
  void store(const Bundle& bundle, const Place& place, Op op = Op::kStore) const;

  // A mask with a lane set if a real one is in `masks`.
  Value any(const Bundle& masks) const;

  // Has the interpreter's loop for the op compute it, through the frame.
  Bundle by_interpreter(ScalarOp op, std::span<const Bundle> operands, DType result) const;
  // Replaces `result` with that, if any of `masks` is set.
  void by_interpreter_if(const Bundle& masks, ScalarOp op, const Bundle& operand,
                         Bundle& result) const;

  // Puts the bundle in one of the frame's slots.
  void hand_over(const Bundle& bundle, int slot) const;

 private:
  Builder* builder_;
  int size_;
  Value count_;
};

// One element in every lane.
Value load_one(DType dtype, const Place& place);

}  // namespace weft::detail::cpu::codegen
