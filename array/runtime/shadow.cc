#include "weft/array/runtime/shadow.h"

#include <algorithm>
#include <memory>

#include "weft/array/base/fork.h"
#include "weft/array/ir/derivative_reads.h"
#include "weft/array/ir/node_table.h"

namespace weft::detail {
namespace {

// Up to this size, a value costs less to keep than a shadow does to make.
constexpr int64_t kSmallBytes = 4 << 10;

struct Shadow {
  NodeRef node;
};

// It is abstract, in a trace that has ended, so that reading it is an error.
NodeRef make_shadow(const Node& like) {
  const auto& ended = lazy_global([] { return ScopedTrace(Trace::Kind::kStaging).trace(); });
  NodeRef shadow = NodeRef::adopt(new Node(like.dtype, like.shape(), like.backend));
  shadow->traces.push_back(ended);
  shadow->abstract = true;
  return shadow;
}

// What a tape holds for a value that is not read. Only a tracked one needs to be told from others.
NodeRef stand_in_for(Node* node) {
  if (node->computed() && node->buffer()->bytes() <= kSmallBytes) return NodeRef::share(node);
  if (node->traces.empty()) return make_shadow(*node);
  if (const auto known = NodeTable<Shadow>::find(*node)) return known->node;
  const auto made = std::make_shared<Shadow>(Shadow{make_shadow(*node)});
  return NodeTable<Shadow>::compare_and_set(*node, nullptr, made)->node;
}

}  // namespace

TapeEntry without_unread_values(TapeEntry entry) {
  const Primitive& primitive = entry.recipe->primitive();
  if (is_black_box(primitive) || is<CustomRule, Call>(primitive) || entry.results[0]->abstract) {
    return entry;
  }
  const bool has_derivative = is_inexact(entry.results[0]->dtype);
  if (!has_derivative || !derivative_reads_result(primitive)) {
    entry.results[0] = stand_in_for(entry.results[0].get());
  }
  const Operands operands = entry.recipe->operands();
  SmallVector<NodeRef, kMaxArity> held;
  SmallVector<Node*, kMaxArity> kept;
  for (int i = 0; Node* operand : operands) {
    const bool other_varies = operands.size() == 2 && !operands[1 - i]->traces.empty();
    const bool is_read = has_derivative && derivative_reads_operand(primitive, i, other_varies);
    kept.push_back(is_read ? operand : held.emplace_back(stand_in_for(operand)).get());
    ++i;
  }
  if (!std::ranges::equal(kept, operands)) {
    entry.recipe = std::make_shared<const Recipe>(primitive, kept);
  }
  return entry;
}

const Node* identity_of(const Node* node) {
  const auto shadow = NodeTable<Shadow>::find(*node);
  return shadow ? shadow->node.get() : node;
}

}  // namespace weft::detail
