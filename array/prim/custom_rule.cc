#include "weft/array/prim/custom_rule.h"

#include <algorithm>

#include "weft/array/core/apply.h"
#include "weft/array/host.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/prim/view.h"

namespace weft::detail::prim {
namespace {

// A node has one value, so the results lie end to end in one array.
class Packing {
 public:
  explicit Packing(std::span<const Array> results) {
    for (const Array& result : results) parts_.push_back({result.dtype(), result.shape()});
  }

  static Array pack(std::span<const Array> results) {
    if (results.size() == 1) return results[0];
    std::vector<Array> parts;
    parts.reserve(results.size());
    for (const Array& result : results) parts.push_back(ravel(result));
    return concatenate(parts, 0);
  }

  std::vector<Array> unpack(const Array& packed) const {
    if (parts_.size() == 1) return {packed};
    std::vector<Array> results;
    for (int64_t start = 0; const auto& [dtype, shape] : parts_) {
      const int64_t stop = start + element_count(shape);
      results.push_back(
          cast(reshape(slice_axis(packed, 0, std::exchange(start, stop), stop), shape), dtype));
    }
    return results;
  }

 private:
  struct Part {
    DType dtype;
    Shape shape;
  };
  std::vector<Part> parts_;
};

}  // namespace

std::vector<Array> with_derivative(std::span<const Array> results, std::span<const Array> inputs,
                                   Backward backward, std::span<const Array> saved) {
  if (results.empty() || std::ranges::none_of(inputs, is_tracked)) {
    // Whatever else the results were computed from is a constant, as it is to the rule below.
    std::vector<Array> constants(results.size());
    std::ranges::transform(results, constants.begin(), stop_gradient);
    return constants;
  }
  const Packing packing(results);
  const size_t count = inputs.size();
  const auto unpacking = [packing, count, backward = std::move(backward)](
                             std::span<const Array> operands, const Array& result,
                             const Array& cotangent) {
    return backward({operands.subspan(1, count), operands.subspan(1 + count),
                     packing.unpack(result), packing.unpack(cotangent)});
  };

  const Array packed = Packing::pack(results);
  SmallVector<Node*, 8> operands = {node_of(packed)};
  operands.append(nodes_of(inputs));
  operands.append(nodes_of(saved));
  const CustomRule rule = {
      std::make_shared<const DerivativeRule>(DerivativeRule{unpacking, static_cast<int>(count)})};
  return packing.unpack(Array(apply_custom_rule(rule, operands)));
}

Array stop_gradient(const Array& x) {
  Node* const operands[] = {node_of(x)};
  return is_tracked(x) ? Array(apply_custom_rule({}, operands)) : x;
}

}  // namespace weft::detail::prim
