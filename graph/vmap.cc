#include "weft/graph/vmap.h"

#include "weft/array/prim.h"
#include "weft/graph/rules/batching.h"

namespace weft::detail {

constexpr char kName[] = "vmap";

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
    const OpScope::Suspension callback;
    return function(passed);
  };
  std::vector<Array> results = map_over_first_axis(for_one, batches, batches[0].shape(0));
  for (Array& result : results)
    result = prim::move_axis(result, 0, normalize_axis(options_.out_axes, result.ndim()));
  return results;
}

}  // namespace weft::detail
