#include "weft/array/prim/call.h"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "weft/array/base/fork.h"
#include "weft/array/base/op_scope.h"
#include "weft/array/base/process_mutex.h"
#include "weft/array/ir/node_table.h"
#include "weft/array/ir/trace.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

// The call that made each node of a graph.
using Calls = NodeTable<CallRecord>;

// Guards the counters and `CallRecord::renamed`.
using Lock = std::lock_guard<std::mutex>;
std::mutex& calls_mutex() { return process_mutex<CallRecord>(); }

// Without a name of its own, the call gets the next that starts with `stem`.
std::shared_ptr<CallRecord> enrol(CallRecord call, std::string_view stem) {
  const Lock lock(calls_mutex());
  static int64_t next_order = 0;
  static auto* const counters = new std::map<std::string_view, int64_t>;
  call.order = next_order++;
  if (call.name.empty()) call.name = message("{}_{}", stem, (*counters)[stem]++);
  return std::make_shared<CallRecord>(std::move(call));
}

Array make_leaf(NodeRef node, const char* function, std::string_view stem, std::string_view name) {
  CallRecord call;
  call.function = function;
  call.name = name;
  Calls::set(*node, enrol(std::move(call), stem));
  return Array(std::move(node));
}

// Transforms make nodes outside any call. Such a node stands for all of them behind it, back to
// those that have one.
CallRecord describe_transform(const Node& result) {
  CallRecord call;
  call.function = "transform";
  std::unordered_set<const Node*> seen;
  for (std::vector<const Node*> waiting = {&result}; !waiting.empty();) {
    const Operands operands = waiting.back()->recipe->operands();
    waiting.pop_back();
    for (Node* operand : operands) {
      if (!seen.insert(operand).second) continue;
      if (Calls::find(*operand)) {
        call.operands.emplace_back(NodeRef::share(operand));
      } else if (operand->descends_from_variable()) {
        waiting.push_back(operand);
      }
    }
  }
  return call;
}

// Recurses as deep as the braces that the caller wrote.
bool holds_array(const ArrayLike& x) {
  return x.if_list() != nullptr ? std::ranges::any_of(*x.if_list(), holds_array)
                                : x.if_array() != nullptr;
}

const Array* find_in_list(const std::vector<ArrayLike>& items, ArrayTest test) {
  for (const ArrayLike& item : items) {
    if (const Array* found = find_array(item, test)) return found;
  }
  return nullptr;
}

template <class Items, class Text>
std::string tuple_text(const Items& items, const Text& text_of_item) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + text_of_item(item);
  return message("({}{})", text, items.size() == 1 ? "," : "");
}

std::string text_of(const ArrayLike& numbers) {
  const Scalar* number = numbers.if_scalar();
  if (number == nullptr) return tuple_text(*numbers.if_list(), text_of);
  if (number->kind() == Scalar::Kind::kBool) return message("{}", number->as<bool>());
  if (number->kind() == Scalar::Kind::kInteger) return message("{}", number->as<int64_t>());
  if (number->kind() == Scalar::Kind::kFloat) return message("{}", number->as<double>());
  return message("{}{:+}j", number->real().as<double>(), number->imag().as<double>());
}

}  // namespace

Array make_variable(const Array& value, std::string_view name) {
  const auto& trace = lazy_global([] { return std::make_shared<Trace>(Trace::Kind::kVariables); });
  any_variable_made.store(true, std::memory_order_relaxed);
  return make_leaf(start_tracking(node_of(value), trace), "variable", "", name);
}

Array make_graph_constant(const Array& value, std::string_view name) {
  // A view, since other threads may be reading the node of `value`.
  return make_leaf(apply_view(View{Broadcast()}, node_of(value), value.shape()), "constant",
                   "const", name);
}

Array in_graph(const Array& x) {
  const Node& node = *node_of(x);
  if (Calls::find(node)) return x;
  if (!node.descends_from_variable()) return make_graph_constant(x, "");
  Calls::compare_and_set(node, nullptr, enrol(describe_transform(node), "transform"));
  return x;
}

const CallRecord& call_of(const Array& x) { return *Calls::find(*node_of(x)); }

std::string name_of(const Array& x) {
  const CallRecord& call = call_of(x);
  const Lock lock(calls_mutex());
  for (const auto& [node, name] : call.renamed) {
    if (node == node_of(x)) return name;
  }
  return call.name;
}

void rename(const Array& x, std::string_view name) {
  const Node* node = node_of(x);
  auto& renamed = Calls::find(*node)->renamed;
  const Lock lock(calls_mutex());
  std::erase_if(renamed, [&](const auto& entry) { return entry.first == node; });
  if (!name.empty()) renamed.emplace_back(node, name);
}

bool involves_variable(const Array& x) { return node_of(x)->descends_from_variable(); }

bool has_a_device(const Array& x) { return !node_of(x)->weak; }

const Array* find_array(const Array& x, ArrayTest test) { return test(x) ? &x : nullptr; }

const Array* find_array(const ArrayLike& x, ArrayTest test) {
  if (x.if_list() != nullptr) return find_in_list(*x.if_list(), test);
  return x.if_array() != nullptr && !is_container(x) ? find_array(*x.if_array(), test) : nullptr;
}

const Array* find_array(const OptionalArray& x, ArrayTest test) {
  return x.has_value() ? find_array(static_cast<const ArrayLike&>(x), test) : nullptr;
}

const Array* find_array(const Arrays& list, ArrayTest test) {
  return find_in_list(list.items(), test);
}

void add_argument(CallRecord& call, const Array& x) { call.operands.push_back(in_graph(x)); }

void add_argument(CallRecord& call, const ArrayLike& x) {
  if (x.if_list() == nullptr || !holds_array(x)) return add_argument(call, x.array());
  for (const ArrayLike& item : *x.if_list()) add_argument(call, item);
}

void add_argument(CallRecord& call, const OptionalArray& x) {
  if (x.has_value()) add_argument(call, static_cast<const ArrayLike&>(x));
}

void add_argument(CallRecord& call, const Arrays& list) {
  for (const ArrayLike& item : list.items()) add_argument(call, item);
}

void add_attribute(CallRecord& call, const char* name, const ArrayLike& value) {
  holds_array(value) ? add_argument(call, value) : add_text(call, name, text_of(value));
}

void add_attribute(CallRecord& call, const char* name, const OptionalArray& value) {
  value.has_value() ? add_attribute(call, name, static_cast<const ArrayLike&>(value))
                    : add_text(call, name, none);
}

void add_attribute(CallRecord& call, const char* name, const Ints& value) {
  add_text(call, name, value.is_scalar() ? text_of(value.values()[0]) : to_string(value.values()));
}

void add_attribute(CallRecord& call, const char* name, const Axes& value) {
  if (value.is_none()) return add_text(call, name, none);
  const Shape& axes = value.values();
  add_attribute(call, name, axes.size() == 1 ? Ints(axes[0]) : Ints(axes));
}

void add_attribute(CallRecord& call, const char* name, const std::vector<std::string>& value) {
  add_text(call, name, value.size() == 1 ? value[0] : tuple_text(value, std::identity()));
}

void add_text(CallRecord& call, const char* name, std::optional<std::string_view> value) {
  call.attributes[name] = value.value_or("none");
}

std::shared_ptr<CallRecord> finish_call(CallRecord call) {
  const char* function = OpScope::current();
  call.function = function;
  return enrol(std::move(call), function);
}

}  // namespace weft::detail
