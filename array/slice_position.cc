// The part of SliceScope that computes with arrays, and so lies above the primitives.

#include "weft/array/array_like.h"
#include "weft/array/slice_scope.h"

namespace weft::detail {

// The outermost index is the lowest digit, since inner counts may differ between ranks.
std::optional<Array> SliceScope::position_since(uint64_t id) {
  std::optional<Array> position;
  for (const SliceScope* scope = innermost_; scope != nullptr; scope = scope->outer_) {
    if (scope->id_ <= id) {
      scope->drew_alike_ = true;
    } else {
      position = position ? *position * scope->count_ + scope->index_ : scope->index_;
    }
  }
  return position;
}

}  // namespace weft::detail
