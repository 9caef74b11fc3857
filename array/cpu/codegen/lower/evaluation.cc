#include "weft/array/cpu/codegen/lower/evaluation.h"

#include <algorithm>

#include "weft/array/cpu/codegen/lower/cast.h"
#include "weft/array/cpu/codegen/lower/elementary.h"
#include "weft/array/cpu/codegen/lower/ops.h"

namespace weft::detail::cpu::codegen {
namespace {

using Step = detail::Instruction;

// How often each value is an operand or a result.
std::vector<int> uses_in(const Pass& pass) {
  std::vector<int> uses(pass.program.size());
  for (const Step& step : pass.program) {
    for (const int input : step.inputs()) ++uses[input];
  }
  for (const int result : pass.results) ++uses[result];
  return uses;
}

// The program's own order, except that a load waits for its first use, and that a step which is the
// last use of a computed value goes as soon as it can.
class Ordering {
 public:
  explicit Ordering(const Pass& pass)
      : program_(pass.program), uses_(uses_in(pass)), users_(uses_.size()), is_done_(uses_.size()) {
    for (int value = 0; value < std::ssize(program_); ++value) {
      for (const int input : program_[value].inputs()) users_[input].push_back(value);
    }
    for (int value = 0; value < std::ssize(program_); ++value) {
      if (!is_load(value)) take_with_followers(value);
    }
    for (const int result : pass.results) take(result);
  }

  std::vector<int> order() && { return std::move(order_); }

 private:
  bool is_load(int value) const { return program_[value].has_argument(); }

  void take(int value) {
    if (!is_done_[value]) order_.push_back(value);
    is_done_[value] = true;
  }

  bool can_free_a_value(int value) const {
    const std::span<const int> inputs = program_[value].inputs();
    const auto is_ready = [&](int input) { return is_done_[input] || is_load(input); };
    const auto ends_here = [&](int input) {
      return !is_load(input) && uses_[input] == std::ranges::count(inputs, input);
    };
    return std::ranges::all_of(inputs, is_ready) && std::ranges::any_of(inputs, ends_here);
  }

  void take_with_followers(int first) {
    for (std::vector<int> waiting = {first}; !waiting.empty();) {
      const int value = waiting.back();
      waiting.pop_back();
      if (is_done_[value] || (value != first && !can_free_a_value(value))) continue;
      for (const int input : program_[value].inputs()) {
        take(input);
        const bool is_nearly_free = --uses_[input] <= 2 && !is_load(input);
        if (is_nearly_free)
          waiting.insert(waiting.end(), users_[input].begin(), users_[input].end());
      }
      take(value);
      waiting.insert(waiting.end(), users_[value].begin(), users_[value].end());
    }
  }

  std::span<const Step> program_;
  std::vector<int> uses_;  // That are yet to come.
  std::vector<SmallVector<int, 4>> users_;
  std::vector<bool> is_done_;
  std::vector<int> order_;
};

int vectors_of(const Step& step) { return step.dtype.itemsize() == 8 ? 2 : 1; }

}  // namespace

Evaluation::Evaluation(const Pass& pass) : pass_(pass), order_(Ordering(pass).order()) {}

int Evaluation::pressure(FunctionRef<bool(int argument)> varies) const {
  std::vector<int> uses = uses_in(pass_);
  std::vector<int> sizes(uses.size());
  int alive = 0;
  int most = 1;
  for (const int value : order_) {
    const Step& step = pass_.program[value];
    bool is_varying = step.has_argument() && varies(step.operands[0]);
    for (const int input : step.inputs()) {
      is_varying |= sizes[input] > 0;
      if (--uses[input] == 0) alive -= sizes[input];
    }
    sizes[value] = is_varying ? vectors_of(step) : 0;
    most = std::max(most, alive += sizes[value]);
  }
  return most;
}

std::vector<Bundle> Evaluation::operator()(const Lanes& lanes,
                                           FunctionRef<Bundle(int argument)> load) const {
  std::vector<Bundle> values(pass_.program.size(), {bool_});
  SmallVector<Bundle, kMaxArity> operands;
  for (const int value : order_) {
    const Step& step = pass_.program[value];
    operands.clear();
    for (const int input : step.inputs()) operands.push_back(values[input]);
    values[value] =
        step.has_argument() ? load(step.operands[0]) : apply(lanes, step.map, operands, step.dtype);
  }
  std::vector<Bundle> results;
  for (const int result : pass_.results) results.push_back(as_numbers(lanes, values[result]));
  return results;
}

int64_t estimate_instructions(const Pass& pass) {
  constexpr int kForFunction = 40;
  constexpr int kForHalfFloats = 35;
  constexpr int kForCheck = 5;
  int64_t total = pass.results.size();
  for (const Step& step : pass.program) {
    int own = 1;
    if (!step.has_argument()) {
      if (is_elementary(step.map.op))
        own += kForFunction * (step.map.op == ScalarOp::kPower ? 3 : 1);
      if (is_half(step.dtype)) own += kForHalfFloats;
      if (step.map.check) own += kForCheck;
    }
    total += own * vectors_of(step);
  }
  return total;
}

}  // namespace weft::detail::cpu::codegen
