#include "weft/array/slice_scope.h"

#include <atomic>
#include <utility>

#include "weft/array/array_like.h"

namespace weft::detail {
namespace {

constinit std::atomic<uint64_t> last_id = 0;
constinit thread_local const SliceScope* innermost = nullptr;

}  // namespace

SliceScope::SliceScope(Array index, int64_t count)
    : index_(std::move(index)),
      count_(count),
      id_(++last_id),
      outer_(std::exchange(innermost, this)) {}

SliceScope::~SliceScope() { innermost = outer_; }

uint64_t SliceScope::current_id() { return innermost != nullptr ? innermost->id_ : 0; }

// The outermost index is the lowest digit, since inner counts may differ between ranks.
std::optional<Array> SliceScope::position_since(uint64_t id) {
  std::optional<Array> position;
  for (const SliceScope* scope = innermost; scope != nullptr && scope->id_ > id;
       scope = scope->outer_) {
    position = position ? *position * scope->count_ + scope->index_ : scope->index_;
  }
  return position;
}

}  // namespace weft::detail
