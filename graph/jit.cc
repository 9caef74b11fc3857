#include "weft/graph/jit.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <unordered_map>

#include "weft/array/base/fork.h"
#include "weft/array/ir/node.h"
#include "weft/array/ir/trace.h"
#include "weft/array/prim.h"
#include "weft/array/slice_scope.h"
#include "weft/graph/rules/call.h"
#include "weft/graph/specialization.h"

namespace weft::detail {
namespace {

Array number_on(Device device, double number) {
  Array input = prim::constant(number, prim::widest_float(device), device);
  node_of(input)->weak = true;
  return input;
}

bool is_untraced_number(const Array& input) {
  const Node& node = *node_of(input);
  return node.weak && !node.abstract && !node.tracked();
}

}  // namespace

JitArguments::JitArguments(const void* types) {
  add_integer(reinterpret_cast<intptr_t>(types));
  add_integer(reinterpret_cast<intptr_t>(&backend_of(current_device())));
  add_integer(static_cast<int64_t>(current_precision()));
}

void JitArguments::add_part(const TreePath& path) {
  for (const TreePath* link = &path; link->parent != nullptr; link = link->parent) {
    link->key != nullptr ? add_text(*link->key) : add_integer(static_cast<int64_t>(link->position));
  }
  key_ += '/';
}

void JitArguments::add_part(const Array& leaf, const TreePath& path) {
  add_part(path);
  const Node& node = *node_of(leaf);
  key_ += node.weak ? 'w' : prim::unrounded_of(node) ? 'u' : 'a';
  key_ += node.dtype.name();
  add_integer(reinterpret_cast<intptr_t>(&node.backend));
  for (const int64_t extent : node.shape()) add_integer(extent);
  key_ += ',';
  // Numbers follow the array before them, or else the first one.
  if (std::ranges::all_of(inputs_, is_untraced_number)) {
    for (Array& number : inputs_) {
      if (number.device() != leaf.device())
        number = number_on(leaf.device(), number.item<double>());
    }
  }
  inputs_.push_back(leaf);
}

void JitArguments::add_number(double number) {
  const Device device = inputs_.empty() ? current_device() : inputs_.back().device();
  inputs_.push_back(number_on(device, number));
}

// Each part of a key starts with its kind and has a known length, so two keys cannot run together.
void JitArguments::add_text(std::string_view text) {
  key_ += 't';
  add_integer(std::ssize(text));
  key_ += text;
}

void JitArguments::add_integer(int64_t integer) {
  key_ += 'i';
  key_.append(reinterpret_cast<const char*>(&integer), sizeof integer);
}

class PlanCache {
 public:
  using Found = SmallVector<std::shared_ptr<const Specialization>, 2>;

  // The plans for a key differ in the hidden states and flags that they assume. A null one says
  // that the function is simply to be called.
  Found find(const std::string& key) {
    const std::lock_guard lock(mutex_);
    Found found;
    for (auto [match, end] = index_.equal_range(key); match != end; ++match) {
      if (match->second->retired()) continue;
      entries_.splice(entries_.begin(), entries_, match->second);
      found.push_back(match->second->plan);
    }
    return found;
  }

  void add(const std::string& key, std::shared_ptr<const Specialization> plan) {
    Entries evicted;  // Outlives the lock.
    const std::lock_guard lock(mutex_);
    entries_.push_front({key, std::move(plan)});
    index_.emplace(entries_.front().key, entries_.begin());
    for (auto next = entries_.begin(); next != entries_.end();) {
      if (const auto entry = next++; entry->retired()) evict(entry, evicted);
    }
    if (entries_.size() > kCapacity) evict(std::prev(entries_.end()), evicted);
  }

 private:
  static constexpr size_t kCapacity = 256;

  struct Entry {
    bool retired() const { return plan != nullptr && plan->retired(); }

    std::string key;
    std::shared_ptr<const Specialization> plan;
  };
  using Entries = std::list<Entry>;

  void evict(Entries::iterator entry, Entries& evicted) {
    const auto [first, end] = index_.equal_range(entry->key);
    index_.erase(
        std::find_if(first, end, [&](const auto& match) { return match.second == entry; }));
    evicted.splice(evicted.begin(), entries_, entry);
  }

  ForkSafeMutex mutex_;
  Entries entries_;  // The most recently used first.
  std::unordered_multimap<std::string_view, Entries::iterator> index_;
};

std::shared_ptr<PlanCache> make_plan_cache() { return std::make_shared<PlanCache>(); }

namespace {

using enum Specialization::Use;

// Under a transform the arguments have values, so a function that reads one can still be called.
std::shared_ptr<const Specialization> trace_if_possible(std::span<const Array> inputs,
                                                        const JitBody& body) {
  try {
    return Specialization::trace(inputs, body, kTransformed);
  } catch (const TraceError&) {
    return nullptr;
  }
}

JitResult call_through(PlanCache& cache, const std::string& key, Specialization::Use use,
                       const JitArguments& arguments, const JitBody& body) {
  const std::span<const Array> inputs = arguments.inputs();
  for (const auto& plan : cache.find(key)) {
    if (plan == nullptr) return body(inputs);
    if (std::optional<JitResult> result = plan->try_run(arguments)) return *std::move(result);
  }
  const std::shared_ptr<const Specialization> plan =
      use == kPlain ? Specialization::trace(inputs, body, use) : trace_if_possible(inputs, body);
  if (plan != nullptr || use == kTransformed) cache.add(key, plan);
  if (plan == nullptr) return body(inputs);
  // It fits, unless another thread has just reshaped one of its states.
  std::optional<JitResult> result = plan->try_run(arguments);
  return result ? *std::move(result) : body(inputs);
}

}  // namespace

JitResult call_planned(PlanCache& cache, const JitArguments& arguments, const JitBody& body) {
  const std::vector<Array>& inputs = arguments.inputs();
  if (!arguments.has_whole_key() || must_inline(inputs)) return body(inputs);
  if (!ScopedTrace::any_open() && std::ranges::none_of(inputs, is_tracked)) {
    return call_through(cache, arguments.key(), kPlain, arguments, body);
  }
  const char* const where = SliceScope::current_id() != 0 ? "in a slice" : "transformed";
  return call_through(cache, arguments.key() + where, kTransformed, arguments, body);
}

}  // namespace weft::detail
