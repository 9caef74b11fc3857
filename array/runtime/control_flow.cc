#include "weft/array/runtime/control_flow.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

#include "weft/array/base/counters.h"
#include "weft/array/runtime/closure.h"
#include "weft/array/runtime/compiled_plan.h"
#include "weft/array/runtime/inline_branches.h"
#include "weft/array/runtime/observer.h"
#include "weft/array/runtime/plan_cache.h"
#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

using Value = Function::Value;
using ValueId = Function::ValueId;

// Adds an input to `function`, and a write of `value` over it. Returns the result of that.
ValueId add_destination(Function& function, ValueId value) {
  Node like(function[value].dtype, function[value].shape(), *function[value].backend);
  Node* const result = &like;
  const ValueId destination = function.add_input(like);
  function.donated.push_back(destination);
  const Subarray everything = {Dims(like.shape().size(), 0), Dims(like.shape().size(), 1)};
  return function.add_equation(UpdateSlice{everything}, {destination, value}, Origin(),
                               {&result, 1});
}

ValueId in_c_order(Function& function, ValueId value) {
  if (function[value].layout.contiguous()) return value;
  Node like(function[value].dtype, function[value].shape(), *function[value].backend);
  Node* const result = &like;
  return function.add_equation(Map{ScalarOp::kCopy}, {value}, Origin(), {&result, 1});
}

void copy(const Value& type, const Binding& from, const Binding& to) {
  if (from.buffer == to.buffer && from.offset == to.offset) return;
  Function function;
  const ValueId source = function.add_input(Node(type.dtype, type.shape(), *type.backend));
  function.outputs.push_back(add_destination(function, source));
  const Binding inputs[] = {from, to};
  cached_plan(function)->run(inputs);
}

// One run of a callee. Some outputs are *carries*, each of which may take the place of an argument.
// It writes the others where it is told: those places are its last inputs.
class Step {
 public:
  // A carry's `operand` is the number of that argument.
  static std::shared_ptr<const Step> of(const Callee& callee, const Updates& carries) {
    std::string key = "step";
    for (const auto [result, operand] : carries) key += message(" {} {}", result, operand);
    const auto make = [&] {
      return std::make_shared<const Step>(inline_branches(callee.closure()), carries);
    };
    return std::static_pointer_cast<const Step>(callee.derived(key, make));
  }

  Step(Closure closure, Updates carries)
      : carries_(std::move(carries)),
        compiled_(with_destinations(std::move(closure.function))),
        overwrites_(plan().inputs) {
    counters.compilations.add(1);
    // The callee keeps them alive.
    for (const NodeRef& capture : closure.captures) captures_.push_back(binding_of(*capture));
    for (const Plan::Launch& launch : plan().launches) {
      for (const Pass& pass : plan().kernels[launch.kernel].passes) {
        for (const int written : pass.writes) {
          const bool is_given = written < launch.arguments.size();
          if (is_given && launch.arguments[written].buffer < plan().inputs) {
            overwrites_[launch.arguments[written].buffer] = true;
          }
        }
      }
    }
  }

  const Plan& plan() const { return compiled_.plan(); }
  const Executable& kernels() const { return compiled_; }
  bool overwrites(int argument) const { return overwrites_[argument]; }

  // `results` has a place for every output, even the carries.
  Bindings inputs(std::span<const Binding> arguments, std::span<const Binding> results) const {
    Bindings all;
    all.append(arguments);
    all.append(captures_);
    for (int i = 0; i < std::ssize(results); ++i) {
      if (!is_carry(i)) all.push_back(results[i]);
    }
    return all;
  }

  CompiledPlan::Buffers run(std::span<const Binding> inputs) const { return compiled_.run(inputs); }

  // Where a run has left an output: in one of its inputs, or in a buffer of its own.
  Binding find(int output, std::span<const Binding> inputs,
               const CompiledPlan::Buffers& own) const {
    const auto& [number, view] = *plan().outputs[output];
    Binding binding = number < plan().inputs
                          ? inputs[number]
                          : Binding{own[number].get(), 0, plan().buffers[number].bytes};
    binding.offset += view.layout.offset * view.dtype.itemsize();
    return binding;
  }

 private:
  bool is_carry(int output) const {
    return std::ranges::count(carries_, output, &Update::result) > 0;
  }

  Function with_destinations(Function function) const {
    for (const Update& carry : carries_) function.donated.push_back(function.inputs[carry.operand]);
    for (int i = 0; i < function.outputs.size(); ++i) {
      const ValueId output = function.outputs[i];
      function.outputs[i] =
          is_carry(i) ? in_c_order(function, output) : add_destination(function, output);
    }
    return function;
  }

  Updates carries_;
  CompiledPlan compiled_;
  Bindings captures_;
  std::vector<bool> overwrites_;
};

// Where the arguments or the outputs of a pass start.
Bindings bindings_of(std::span<const Argument> views, std::span<const int> numbers,
                     std::span<const Binding> buffers) {
  Bindings bindings;
  for (size_t i = 0; i < views.size(); ++i) {
    Binding& binding = bindings.emplace_back(buffers[numbers[i]]);
    binding.offset += views[i].layout.offset * views[i].dtype.itemsize();
  }
  return bindings;
}

bool read_flag(const Binding& flag, Backend& backend) {
  std::byte value{};
  if (const std::byte* host = flag.buffer->data()) {
    value = host[flag.offset];
  } else {
    backend.read(*flag.buffer, flag.offset, {&value, 1});
  }
  return value != std::byte{0};
}

SmallVector<LoopBody::Cursor, 4> cursors_of(const Loop& loop, const Step& step) {
  const Function& function = loop.body->function();
  SmallVector<LoopBody::Cursor, 4> cursors;
  const auto add_cursor = [&](int input, ValueId slice) {
    cursors.push_back({input, (loop.reverse ? -1 : 1) * function[slice].bytes()});
  };
  for (int i = loop.carries; i < loop.carries + loop.slices; ++i) add_cursor(i, function.inputs[i]);
  for (int i = loop.carries; i < function.outputs.size(); ++i) {
    add_cursor(step.plan().inputs - function.outputs.size() + i, function.outputs[i]);
  }
  return cursors;
}

// Null unless all the work of the body is on one device, which can fuse it.
std::shared_ptr<const FusedLoop> fuse(const Primitive& primitive,
                                      const std::shared_ptr<const Step>& step) {
  const Loop* loop = std::get_if<Loop>(&primitive);
  const std::vector<Plan::Buffer>& buffers = step->plan().buffers;
  if (loop == nullptr || buffers.empty()) return nullptr;
  Backend* backend = buffers[0].backend;
  const auto make = [&]() -> std::shared_ptr<const FusedLoop> {
    const bool has_one_device =
        std::ranges::count(buffers, backend, &Plan::Buffer::backend) == std::ssize(buffers);
    if (!has_one_device) return nullptr;
    return backend->fuse_loop({step->plan(),
                               {step, &step->kernels()},
                               loop->carries,
                               cursors_of(*loop, *step),
                               loop->is_while});
  };
  const std::string key =
      message("fused {} {} {} {}", loop->carries, loop->slices, loop->reverse, loop->is_while);
  return std::static_pointer_cast<const FusedLoop>(loop->body->derived(key, make));
}

// One run of a Loop.
class Iteration {
 public:
  Iteration(const Loop& loop, const Step& step, const Bindings& operands, const Bindings& results)
      : loop_(loop),
        function_(loop.body->function()),
        step_(step),
        results_(results),
        inputs_(step.inputs(operands, results)),
        cursors_(cursors_of(loop, step)) {
    for (int i = 0; i < loop.carries; ++i) owners_.push_back(BufferRef::share(operands[i].buffer));
    if (loop.reverse) move_cursors(1 - loop.count);
  }

  void run(const FusedLoop* fused) {
    for (int64_t left = loop_.count; left > 0 && goes_on();) {
      const int64_t at_once = fused != nullptr ? fused->most_steps(loop_.is_while ? 1 : left) : 0;
      const int64_t steps = std::clamp<int64_t>(at_once, 1, left);
      left -= steps;
      at_once > 0 ? take_steps(*fused, steps, /*are_last=*/left == 0) : take_step();
      move_cursors(steps);
    }
    for (int i = 0; i < loop_.carries; ++i) {
      const auto is_in_the_way = [&](const Update& u) {
        return u.result != i && lies_in(i, u.result);
      };
      if (std::ranges::any_of(loop_.updates, is_in_the_way)) unshare(i);
    }
    for (int i = 0; i < loop_.carries; ++i) copy(carry(i), inputs_[i], results_[i]);
  }

 private:
  const Value& carry(int i) const { return function_[function_.inputs[i]]; }

  // Whether carry `i` overlaps the memory of a result.
  bool lies_in(int i, int result) const {
    const Binding& a = inputs_[i];
    const Binding& b = results_[result];
    return a.buffer == b.buffer && a.offset < b.offset + carry(result).bytes() &&
           b.offset < a.offset + carry(i).bytes();
  }

  // An Update starts in the memory of its result, which the caller holds too.
  bool is_exclusive(int i) const {
    if (!lies_in(i, i)) return owners_[i]->writable();
    const auto is_there = [&](int other) { return lies_in(other, i); };
    return std::ranges::count_if(std::views::iota(0, loop_.carries), is_there) == 1;
  }

  void move_cursors(int64_t steps) {
    for (const auto [input, stride] : cursors_) inputs_[input].offset += steps * stride;
  }

  void take_step() {
    for (int i = 0; i < loop_.carries; ++i) {
      if (step_.overwrites(i) && !is_exclusive(i)) unshare(i);
    }
    advance(step_.run(inputs_));
  }

  // The last steps leave the carry in the results, unless it started there.
  void take_steps(const FusedLoop& fused, int64_t steps, bool are_last) {
    Bindings buffers = inputs_;
    CompiledPlan::Buffers owners;
    for (int i = 0; i < loop_.carries; ++i) {
      const int64_t bytes = carry(i).bytes();
      const bool is_result = are_last && loop_.updates.empty();
      owners.push_back(is_result ? BufferRef() : carry(i).backend->allocate(bytes));
      buffers.push_back(is_result ? results_[i] : Binding{owners.back().get(), 0, bytes});
    }
    fused.launch(steps, buffers);
    std::ranges::copy(std::span(buffers).last(loop_.carries), inputs_.begin());
    owners_ = std::move(owners);
  }

  bool goes_on() const {
    if (!loop_.is_while) return true;
    Backend& backend = *carry(0).backend;
    return !backend.traits().can_wait || read_flag(inputs_[0], backend);
  }

  void unshare(int i) {
    BufferRef own = carry(i).backend->allocate(carry(i).bytes());
    const Binding place = {own.get(), 0, carry(i).bytes()};
    copy(carry(i), inputs_[i], place);
    inputs_[i] = place;
    owners_[i] = std::move(own);
  }

  // Makes the outputs of a step the next carry.
  void advance(const CompiledPlan::Buffers& buffers) {
    Bindings next;
    CompiledPlan::Buffers owners;
    for (int i = 0; i < loop_.carries; ++i) {
      owners.push_back(BufferRef::share(next.emplace_back(step_.find(i, inputs_, buffers)).buffer));
    }
    std::ranges::copy(next, inputs_.begin());
    owners_ = std::move(owners);
  }

  const Loop& loop_;
  const Function& function_;
  const Step& step_;
  const Bindings& results_;
  Bindings inputs_;
  CompiledPlan::Buffers owners_;  // Of the carry.
  SmallVector<LoopBody::Cursor, 4> cursors_;
};

void run_branch(const Cond& cond, const Step& step, int branch, const Bindings& operands,
                const Bindings& results) {
  const Bindings inputs = step.inputs(std::span(operands).subspan(1), results);
  const CompiledPlan::Buffers buffers = step.run(inputs);
  const Function& function = cond.branches[branch]->function();
  for (const auto [result, operand] : cond.updates) {
    copy(function[function.outputs[result]], step.find(result, inputs, buffers), results[result]);
  }
}

std::vector<std::shared_ptr<const Step>> steps_of(const Primitive& primitive) {
  std::vector<std::shared_ptr<const Step>> steps;
  Updates carries;
  if (const Loop* loop = std::get_if<Loop>(&primitive)) {
    for (int i = 0; i < loop->carries; ++i) carries.push_back({i, i});
    steps.push_back(Step::of(*loop->body, carries));
  } else if (const Cond* cond = std::get_if<Cond>(&primitive)) {
    if (cond->both) return {Step::of(*cond->both, {})};
    for (const auto [result, operand] : cond->updates) carries.push_back({result, operand - 1});
    for (const Callee::Ref& branch : cond->branches) steps.push_back(Step::of(*branch, carries));
  }
  return steps;
}

}  // namespace

ControlFlow compile_control_flow(const Pass& pass) {
  if (!is<Loop, Cond>(pass.primitive)) return nullptr;
  const auto steps = steps_of(pass.primitive);
  return [&pass, steps, fused = fuse(pass.primitive, steps[0])](std::span<const Binding> buffers) {
    const Bindings operands = bindings_of(pass.arguments, pass.reads, buffers);
    const Bindings results = bindings_of(pass.outputs, pass.writes, buffers);
    if (const Loop* loop = std::get_if<Loop>(&pass.primitive)) {
      // An observer sees each kernel.
      Iteration(*loop, *steps[0], operands, results)
          .run(LaunchObserver::any() ? nullptr : fused.get());
    } else if (const Cond& cond = std::get<Cond>(pass.primitive); cond.both) {
      steps[0]->run(steps[0]->inputs(operands, results));
    } else {
      const int branch = operands[0].buffer->data()[operands[0].offset] != std::byte{0} ? 1 : 0;
      run_branch(cond, *steps[branch], branch, operands, results);
    }
  };
}

std::vector<std::shared_ptr<const Plan>> plans_inside(const Primitive& primitive) {
  std::vector<std::shared_ptr<const Plan>> plans;
  for (const auto& step : steps_of(primitive)) plans.emplace_back(step, &step->plan());
  return plans;
}

bool is_fused_loop(const Primitive& primitive) {
  return is<Loop>(primitive) && fuse(primitive, steps_of(primitive)[0]) != nullptr;
}

}  // namespace weft::detail
