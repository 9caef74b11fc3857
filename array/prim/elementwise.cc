#include "weft/array/prim/elementwise.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "weft/array/host.h"
#include "weft/array/ir/node.h"
#include "weft/array/prim/inspect.h"
#include "weft/array/prim/snapshot.h"

// The two calls are compared node by node. Those whose shapes differ have the rows in them.
namespace weft::detail::prim {
namespace {

// For a device that cannot be read, but for the numbers that it keeps on the host.
bool look_alike(const Array& a, const Array& b) {
  const Array x = snapshot_as_stored(a);
  const Array y = snapshot_as_stored(b);
  const auto is_number = [](const Array& array) {
    return array.size() == 1 && node_of(array)->buffer()->data() != nullptr;
  };
  return x.shape() == y.shape() &&
         (!is_number(x) || !is_number(y) || std::ranges::equal(bytes_of(x), bytes_of(y)));
}

// Whether two arrays with values are equal, or repeat one row and differ only in how often.
bool are_same_constant(const Array& a, const Array& b) {
  if (!can_wait_for(a.device())) return look_alike(a, b);
  const Array values[] = {on_host(snapshot(a)), on_host(snapshot(b))};
  const std::span<const std::byte> part = bytes_of(values[0]);
  const std::span<const std::byte> whole = bytes_of(values[1]);
  return part.size() <= whole.size() && std::ranges::equal(part, whole.first(part.size())) &&
         std::ranges::equal(part, whole.last(part.size()));
}

// Rules and host functions are made anew by each call, and a check may hold the number of rows.
bool are_same_step(const Primitive& a, const Primitive& b) {
  if (a.index() != b.index()) return false;
  if (const Map* map = std::get_if<Map>(&a)) return map->op == std::get<Map>(b).op;
  return is<CustomRule, HostCall>(a) || a == b;
}

// Whether the primitive keeps the elements of that operand apart, and in their order.
bool maps_over(const Primitive& primitive, size_t operand) {
  if (const View* view = std::get_if<View>(&primitive)) {
    return std::holds_alternative<Broadcast>(view->kind) ||
           std::holds_alternative<Reshape>(view->kind);
  }
  const bool looks_up =
      std::holds_alternative<Gather>(primitive) || std::holds_alternative<SearchSorted>(primitive);
  return (looks_up && operand > 0) || std::holds_alternative<Map>(primitive) ||
         std::holds_alternative<Transfer>(primitive) ||
         std::holds_alternative<CustomRule>(primitive);
}

}  // namespace

bool is_elementwise(const TracedCall& call, const TracedCall& longer) {
  using Pair = std::pair<Node*, Node*>;
  std::set<Pair> seen = {{node_of(call.argument), node_of(longer.argument)}};
  for (std::vector<Pair> waiting = {{node_of(call.result), node_of(longer.result)}};
       !waiting.empty();) {
    const auto [a, b] = waiting.back();
    waiting.pop_back();
    if (a == b || !seen.insert({a, b}).second) continue;
    if (a->abstract != b->abstract || a->dtype != b->dtype) return false;
    if (!a->abstract) {
      if (!are_same_constant(Array(NodeRef::share(a)), Array(NodeRef::share(b)))) return false;
      continue;
    }
    if (!a->recipe || !b->recipe) return false;
    const Primitive& primitive = a->recipe->primitive();
    const Operands these = a->recipe->operands();
    const Operands those = b->recipe->operands();
    if (!are_same_step(primitive, b->recipe->primitive()) || these.size() != those.size()) {
      return false;
    }
    for (size_t i = 0; i < these.size(); ++i) {
      const bool has_rows = these[i]->shape() != those[i]->shape();
      if (has_rows && !maps_over(primitive, i)) return false;
      waiting.emplace_back(these[i], those[i]);
    }
  }
  return true;
}

}  // namespace weft::detail::prim
