#include "weft/graph/vmap.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "weft/array/capture.h"
#include "weft/array/ir/trace.h"
#include "weft/array/prim.h"
#include "weft/array/slice_scope.h"
#include "weft/array/state.h"
#include "weft/graph/rules/batching.h"

namespace weft::detail {

namespace {

constexpr char kName[] = "vmap";

// Remembers the states that are older than the innermost slice, which cannot keep a value for each.
class SharedStates final : public StateObserver {
 public:
  void on_state(const std::shared_ptr<State::Cell>& cell) override {
    if (outer() != nullptr) outer()->on_state(cell);
    const std::lock_guard lock(cell->mutex);
    if (cell->slice < slice_) originals_.try_emplace(cell, cell->value);
  }

  void on_flag(const std::shared_ptr<bool>& flag) override {
    if (outer() != nullptr) outer()->on_flag(flag);
  }

  // Throws if one now has a value that `batching` follows, and then puts them all back.
  void check(const std::shared_ptr<Trace>& batching) const {
    const CaptureScope::Suspension the_cells_are_no_variables;
    const auto is_mapped = [&](const auto& entry) {
      const std::lock_guard lock(entry.first->mutex);
      return node_of(entry.first->value)->traces.contains(batching);
    };
    if (std::ranges::none_of(originals_, is_mapped)) return;
    for (const auto& [cell, original] : originals_) {
      const std::lock_guard lock(cell->mutex);
      cell->value = original;
    }
    throw TraceError(
        "each slice would give a cell or an optimizer another state; map the gradients, and update "
        "outside");
  }

 private:
  uint64_t slice_ = SliceScope::current_id();
  std::unordered_map<std::shared_ptr<State::Cell>, Array> originals_;
};

}  // namespace

VmapCall::VmapCall(const VmapOptions& options, size_t argument_count) : options_(options) {
  const OpScope scope(kName);
  if (!options.in_axes.for_all_ && options.in_axes.axes_.size() != argument_count) {
    throw ValueError(message("in_axes has {} entries for {} arguments",
                             options.in_axes.axes_.size(), argument_count));
  }
}

void VmapCall::end_argument() {
  const InAxes& in_axes = options_.in_axes;
  axes_.resize(leaves_.size(), in_axes.axes_[in_axes.for_all_ ? 0 : arguments_]);
  ++arguments_;
}

std::vector<Array> VmapCall::run(const LeafFunction& function) const {
  const OpScope scope(kName);
  std::vector<Array> batches;
  for (size_t i = 0; i < leaves_.size(); ++i) {
    if (!axes_[i]) continue;
    batches.push_back(prim::move_axis(leaves_[i], normalize_axis(*axes_[i], leaves_[i].ndim()), 0));
    if (batches.back().shape()[0] != batches[0].shape()[0]) {
      throw ShapeError(message("the mapped axes must have one extent, got {} and {}",
                               batches[0].shape()[0], batches.back().shape()[0]));
    }
  }
  if (batches.empty()) throw ValueError("in_axes must map at least one array");

  const auto for_one = [&](std::span<const Array> example) {
    std::vector<Array> passed = leaves_;
    for (size_t i = 0, next = 0; i < passed.size(); ++i) {
      if (axes_[i]) passed[i] = example[next++];
    }
    SharedStates states;
    std::vector<Array> results = [&] {
      const OpScope::Suspension callback;
      return function(passed);
    }();
    states.check(ScopedTrace::innermost_abstract()->trace());
    return results;
  };
  std::vector<Array> results = map_over_first_axis(for_one, batches, batches[0].shape(0));
  for (Array& result : results)
    result = prim::move_axis(result, 0, normalize_axis(options_.out_axes, result.ndim()));
  return results;
}

}  // namespace weft::detail
