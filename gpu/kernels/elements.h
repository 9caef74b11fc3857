#pragma once

#include "weft/array/types/dtype.h"
#include "weft/gpu/ir/builder.h"
#include "weft/gpu/kernels/quad.h"

namespace weft::detail::gpu {

class Dispatch;

// The words of 32 bits that hold an element.
inline int words_in(DType dtype) { return dtype.itemsize() == 8 ? 2 : 1; }

// The part of a word that holds an element of one or two bytes.
struct Field {
  Value index;  // Of the word.
  Value shift;
  uint32_t mask;  // Before shifting.
};

// An operand of a dispatch, as its shader sees it: elements of one dtype, each at a u32 place and
// in its `register_type`. Narrow ones are written with atomics, so neighbours do not disturb each
// other.
class Elements {
 public:
  DType dtype() const { return dtype_; }
  // Whether it is one number among the parameters, which is then at every place.
  bool is_scalar() const { return operand_ < 0; }

  Value load(Value place) const;
  // The place may be out of bounds unless it `is_wanted`.
  Value load_if(Value is_wanted, Value place) const;
  void store(Value place, Value element) const;

  // `count` elements, from 1 to 4, that are `stride` apart. A load repeats the last to make four.
  Quad load_quad(Value place, Value stride, Value count) const;
  void store_quad(Value place, Value stride, Value count, const Quad& elements) const;

  // Whether such a quad is whole, dense and aligned; and the load of one that is.
  Value is_packed(Value place, Value stride, Value count) const;
  Quad load_packed(Value place) const;
  // Whether the place is a multiple of so many elements from the start of its memory.
  Value is_aligned(Value place, int64_t elements) const;

  // For kernels with atomics of their own: the memory, and the first word of an element in it.
  MemoryId memory() const;
  Field field(Value place) const;

  // Between an element and its one or two words. A narrow one fills the low bits of one, and the
  // others are ignored going in and zero coming out.
  Value decode(std::span<const Value> words) const;
  Values encode(Value element) const;

 private:
  friend class Dispatch;

  Elements(const Dispatch& dispatch, DType dtype, int operand, int parameter)
      : dispatch_(&dispatch), dtype_(dtype), operand_(operand), parameter_(parameter) {}

  const Dispatch* dispatch_;
  DType dtype_;
  int operand_;
  int parameter_;  // The origin of the places, or the first word of a scalar.
};

}  // namespace weft::detail::gpu
