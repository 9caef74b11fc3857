#include "weft/array/runtime/closure.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "weft/array/base/counters.h"
#include "weft/array/base/hash.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/donation.h"
#include "weft/array/runtime/evaluate.h"
#include "weft/array/runtime/pending_graph.h"

namespace weft::detail {
namespace {

using ValueId = Function::ValueId;

// The most operations of a constant that each run makes again.
constexpr int kMostRemade = 12;
// A function's results are given copies of their own if they are this much smaller than the
// temporary that they lie in, and a constant is made again if it is this much larger than its
// inputs.
constexpr int64_t kMuchSmaller = 16;

// A callee is seldom transformed in more than a few ways.
constexpr size_t kMostDerived = 64;

// Empty unless the elements are on the host, in order, and weft's own.
std::string_view comparable_bytes(const Node& node) {
  if (node.buffer()->data() == nullptr || node.is_borrowed() || !node.layout.contiguous())
    return {};
  return {reinterpret_cast<const char*>(node.data()), static_cast<size_t>(node.bytes())};
}

class ClosureBuilder {
 public:
  ClosureBuilder(Operands inputs, std::optional<Lifting> lifting, std::vector<NodeRef>& lifted)
      : lifting_(lifting), lifted_(lifted), arguments_(static_cast<int>(inputs.size())) {
    for (const Node* input : inputs) {
      const ValueId id = function().add_input(*input);
      if (values_.find(input) == nullptr) values_.insert(input, id);
    }
  }

  void add(const Recipe& recipe, Operands results) {
    Function::ValueIds operands;
    for (Node* operand : recipe.operands()) operands.push_back(value_of(operand));
    ValueId id =
        function().add_equation(recipe.primitive(), std::move(operands), recipe.origin(), results);
    for (const Node* result : results) {
      if (values_.find(result) == nullptr) values_.insert(result, id);
      ++id;
    }
  }

  void add_output(Node* node) {
    ValueId id = value_of(node);
    const Function::Value& storage = function()[function()[id].storage];
    const int64_t bytes = node->bytes();
    if (!storage.is_input() && bytes > 0 && bytes <= storage.bytes() / kMuchSmaller) {
      id = function().add_equation(Map{ScalarOp::kCopy}, {id}, Origin(), {&node, 1});
    }
    function().outputs.push_back(id);
  }

  Closure take() { return std::move(closure_); }

 private:
  Function& function() { return closure_.function; }

  ValueId value_of(Node* node) {
    if (const ValueId* known = values_.find(node)) return *known;
    if (lifting_ && node->tracked()) {
      values_.insert(node, lift(node));
    } else if (!remake(node)) {
      const bool is_lifted = lifting_ == Lifting::kArrays && !is_number(node);
      values_.insert(node, is_lifted ? lift(node) : capture(node));
    }
    return *values_.find(node);
  }

  static bool is_number(Node* node) {
    check_not_escaped(*node);
    return node->size == 1 && node->computed() && node->buffer()->bytes() == node->bytes() &&
           !comparable_bytes(*node).empty();
  }

  ValueId lift(Node* node) {
    lifted_.push_back(NodeRef::share(node));
    const ValueId id = function().add_input(*node);
    function().inputs.pop_back();
    function().inputs.insert_at(arguments_++, id);
    return id;
  }

  // Takes in the pending work behind a large array that is cheap to make, such as zeros, a range or
  // a mask. The plan then need not hold it. Returns whether it did.
  bool remake(Node* node) {
    if (node->computed() || node->abstract) return false;
    SmallVector<std::pair<NodeRef, std::shared_ptr<const Recipe>>, 4> steps;
    {
      const std::lock_guard lock(graph_mutex());
      if (node->computed()) return false;
      const auto [operations, inputs, bytes] = node->recipe->deferral.backlog.amount;
      if (operations > kMostRemade || std::cmp_greater(bytes, node->bytes() / kMuchSmaller)) {
        return false;
      }
      const PendingGraph graph({&node, 1});
      const auto is_cheap_step = [](const Node* step) {
        return is_cheap(step->recipe->primitive());
      };
      if (!std::ranges::all_of(graph, is_cheap_step) || Donation::affects(graph)) return false;
      for (Node* step : graph) steps.emplace_back(NodeRef::share(step), step->recipe);
    }
    for (const auto& [step, recipe] : steps) {
      Node* const result = step.get();
      if (values_.find(result) == nullptr) add(*recipe, {&result, 1});
    }
    // Their addresses must not be used again while they are keys.
    for (auto& [step, recipe] : steps) seen_.push_back(std::move(recipe));
    return true;
  }

  // Every `x + 1` makes its own 1, so a constant is compared with the last that began like it.
  ValueId capture(Node* node) {
    evaluate(node);
    if (const std::string_view bytes = comparable_bytes(*node); !bytes.empty()) {
      constexpr size_t kSample = 256;
      Hasher hasher;
      hasher.add(std::hash<std::string_view>()(bytes.substr(0, kSample)));
      const Node*& last =
          by_sample_[hasher.add(node->dtype.kind()).add_each(node->shape()).value()];
      if (last != nullptr && &last->backend == &node->backend && last->dtype == node->dtype &&
          last->shape() == node->shape() && comparable_bytes(*last) == bytes) {
        return *values_.find(last);
      }
      last = node;
    }
    closure_.captures.push_back(NodeRef::share(node));
    return function().add_input(*node);
  }

  std::optional<Lifting> lifting_;
  std::vector<NodeRef>& lifted_;
  int arguments_;
  Closure closure_;
  AddressMap<ValueId> values_;
  std::vector<std::shared_ptr<const Recipe>> seen_;
  std::unordered_map<uint32_t, const Node*> by_sample_;
};

bool any_effect_in(const Function& function) {
  return std::ranges::any_of(function.equations, has_effect, &Function::Equation::primitive);
}

Closure build(ClosureBuilder builder, const Tape& tape, Operands outputs) {
  for (const TapeEntry& entry : tape) {
    SmallVector<Node*, 2> results;
    for (const NodeRef& result : entry.results) results.push_back(result.get());
    builder.add(*entry.recipe, results);
  }
  for (Node* output : outputs) builder.add_output(output);
  return builder.take();
}

}  // namespace

Closure close_over(const Tape& tape, Operands inputs, Operands outputs) {
  std::vector<NodeRef> nothing_lifted;
  return build(ClosureBuilder(inputs, std::nullopt, nothing_lifted), tape, outputs);
}

Closure close_over(const Tape& tape, Operands inputs, Operands outputs, Lifting lifting,
                   std::vector<NodeRef>& lifted) {
  return build(ClosureBuilder(inputs, lifting, lifted), tape, outputs);
}

bool lift_differences(Closure& closure, const Closure& other, std::vector<NodeRef>& lifted) {
  auto& [function, captures] = closure;
  ValueId* const first = function.inputs.end() - captures.size();
  ValueId* next_argument = first;
  std::vector<NodeRef> kept;
  for (size_t i = 0; i < captures.size(); ++i) {
    const bool is_same = comparable_bytes(*captures[i]) == comparable_bytes(*other.captures[i]);
    (is_same ? kept : lifted).push_back(std::move(captures[i]));
    if (!is_same) std::rotate(next_argument++, first + i, first + i + 1);
  }
  captures = std::move(kept);
  return next_argument != first;
}

bool any_equation(const Function& function, FunctionRef<bool(const Function::Equation&)> test) {
  return std::ranges::any_of(function.equations, [&](const Function::Equation& equation) {
    const auto holds_one = [&](const Callee::Ref& callee) {
      return any_equation(callee->function(), test);
    };
    return test(equation) || std::ranges::any_of(callees_of(equation.primitive), holds_one);
  });
}

CompiledClosure::CompiledClosure(Closure closure)
    : compiled_(std::move(closure.function)), captures_(std::move(closure.captures)) {
  counters.compilations.add(1);
}

Results CompiledClosure::operator()(Operands arguments, std::span<const int> ending) const {
  evaluate(arguments);
  Bindings inputs;
  for (const Node* argument : arguments) inputs.push_back(binding_of(*argument));
  for (const NodeRef& capture : captures_) inputs.push_back(binding_of(*capture));
  if (!plan().kernels.empty()) make_room(*plan().kernels.front().backend);
  CompiledPlan::Donated donated;
  for (size_t i = 0; i < ending.size() && !plan().reuses.empty(); ++i) {
    donated.push_back(can_donate(*arguments[i], ending[i]));
  }
  const CompiledPlan::Buffers buffers = compiled_.run(inputs, std::move(donated));

  Results results;
  for (const std::optional<Plan::Output>& output : plan().outputs) {
    auto [dtype, layout] = output->view;
    const bool is_input = output->buffer < plan().inputs;
    if (is_input && dtype.itemsize() > 0)
      layout.offset += inputs[output->buffer].offset / dtype.itemsize();
    const NodeRef result = make_constant(
        dtype, std::move(layout),
        is_input ? BufferRef::share(inputs[output->buffer].buffer) : buffers[output->buffer],
        *plan().buffers[output->buffer].backend);
    results.push_back(detach(result.get()));
  }
  return results;
}

Callee::Callee(Closure closure)
    : closure_(std::move(closure)), has_effect_(any_effect_in(closure_.function)) {
  counters.plan_bytes.add(function().bytes());
}

Callee::~Callee() { counters.plan_bytes.add(-function().bytes()); }

const CompiledClosure& Callee::compiled() const {
  const std::lock_guard lock(mutex_);
  if (!compiled_) compiled_ = std::make_unique<const CompiledClosure>(closure_);
  return *compiled_;
}

std::shared_ptr<const void> Callee::derived(
    const std::string& key, const std::function<std::shared_ptr<const void>()>& make) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = derived_.find(key); known != derived_.end()) return known->second;
  if (derived_.size() == kMostDerived) derived_.clear();
  return derived_.emplace(key, make()).first->second;
}

}  // namespace weft::detail
