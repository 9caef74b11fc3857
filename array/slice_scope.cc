#include "weft/array/slice_scope.h"

#include <atomic>
#include <utility>

#include "weft/array/capture.h"

namespace weft::detail {
namespace {

constinit std::atomic<uint64_t> last_id = 0;

}  // namespace

SliceScope::SliceScope(Array index, int64_t count)
    : index_(std::move(index)),
      count_(count),
      id_(++last_id),
      outer_(innermost_),
      share_(std::make_shared<std::shared_ptr<const void>>(share_current())) {
  innermost_ = this;
}

SliceScope::~SliceScope() { innermost_ = outer_; }

uint64_t SliceScope::current_id() { return innermost_ != nullptr ? innermost_->id_ : 0; }

std::shared_ptr<const void> SliceScope::share_current() {
  return innermost_ != nullptr ? innermost_->share_ : nullptr;
}

bool SliceScope::must_run_again() const {
  if (!drew_alike_ || share_.use_count() == 1) return false;
  // Later calls will run once, and so draw less than a plan of this one would.
  CaptureScope::note_side_effect();
  return true;
}

}  // namespace weft::detail
