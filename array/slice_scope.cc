#include "weft/array/slice_scope.h"

#include <atomic>
#include <utility>

#include "weft/array/array_like.h"
#include "weft/array/capture.h"

namespace weft::detail {
namespace {

constinit std::atomic<uint64_t> last_id = 0;
constinit thread_local const SliceScope* innermost = nullptr;

}  // namespace

SliceScope::SliceScope(Array index, int64_t count)
    : index_(std::move(index)),
      count_(count),
      id_(++last_id),
      outer_(innermost),
      share_(std::make_shared<std::shared_ptr<const void>>(share_current())) {
  innermost = this;
}

SliceScope::~SliceScope() { innermost = outer_; }

uint64_t SliceScope::current_id() { return innermost != nullptr ? innermost->id_ : 0; }

std::shared_ptr<const void> SliceScope::share_current() {
  return innermost != nullptr ? innermost->share_ : nullptr;
}

bool SliceScope::must_run_again() const {
  if (!drew_alike_ || share_.use_count() == 1) return false;
  // Later calls will run once, and so draw less than a plan of this one would.
  CaptureScope::note_side_effect();
  return true;
}

// The outermost index is the lowest digit, since inner counts may differ between ranks.
std::optional<Array> SliceScope::position_since(uint64_t id) {
  std::optional<Array> position;
  for (const SliceScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
    if (scope->id_ <= id) {
      scope->drew_alike_ = true;
    } else {
      position = position ? *position * scope->count_ + scope->index_ : scope->index_;
    }
  }
  return position;
}

}  // namespace weft::detail
