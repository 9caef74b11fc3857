#include "weft/array/prim/custom_rule.h"

#include <algorithm>

#include "weft/array/host.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"

namespace weft::detail::prim {
namespace {

std::vector<Array> apply_rules(std::span<const Array> results, std::span<const Array> inputs,
                               Rules rules, std::span<const Array> saved, Author author,
                               uintptr_t address) {
  if (results.empty() || std::ranges::none_of(inputs, is_tracked)) {
    // Whatever else the results were computed from is a constant, as it is to the rule below.
    std::vector<Array> constants(results.size());
    std::ranges::transform(results, constants.begin(), stop_gradient);
    return constants;
  }
  const auto count = static_cast<int>(results.size());
  auto operands = nodes_of(results);
  operands.append(nodes_of(inputs));
  operands.append(nodes_of(saved));
  const CustomRule rule = {std::make_shared<const DerivativeRule>(DerivativeRule{
                               std::move(rules), count, static_cast<int>(inputs.size()), author}),
                           address};
  return arrays_of(apply_custom_rule(rule, operands, count));
}

}  // namespace

std::vector<Array> with_derivative(std::span<const Array> results, std::span<const Array> inputs,
                                   Backward backward, std::span<const Array> saved) {
  return with_rules(results, inputs, {std::move(backward)}, saved, Author::kWeft);
}

std::vector<Array> with_rules(std::span<const Array> results, std::span<const Array> inputs,
                              Rules rules, std::span<const Array> saved, Author author) {
  return apply_rules(results, inputs, std::move(rules), saved, author, /*address=*/0);
}

Array with_plain_derivative(const Array& result, std::span<const Array> inputs,
                            PlainBackward backward) {
  return apply_rules({&result, 1}, inputs, {backward}, {}, Author::kWeft,
                     reinterpret_cast<uintptr_t>(backward))[0];
}

Array stop_gradient(const Array& x) {
  Node* const operands[] = {node_of(x)};
  return is_tracked(x) ? Array(apply_custom_rule({}, operands, 1)[0]) : x;
}

}  // namespace weft::detail::prim
