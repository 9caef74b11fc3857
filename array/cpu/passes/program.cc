#include "weft/array/cpu/passes/program.h"

#include <algorithm>

#include "weft/array/cpu/codegen/lower/ops.h"
#include "weft/array/cpu/codegen/tiering.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

constexpr int64_t kLargeMap = 512 * kBlock;
// More take over a millisecond to generate. They are mostly of elementary functions, at which the
// interpreter is nearly as fast.
constexpr int64_t kMostInstructions = 3200;

// Generated code gives every element a lane of 4 bytes or more, and pays to call a loop.
bool suits_generated_code(const Pass& pass) {
  constexpr int kStepsForCall = 4;
  const std::optional<codegen::Target> target = codegen::native_target();
  int balance = 0;
  bool is_narrow = true;
  for (const Instruction& step : pass.program) {
    is_narrow &= step.dtype.itemsize() < 4 && !is_half(step.dtype);
    if (step.has_argument() || !target) continue;
    balance +=
        codegen::is_left_to_interpreter(step.map.op, step.dtype, *target) ? -kStepsForCall : 1;
  }
  return balance >= 0 && !is_narrow && TileCode::estimate(pass) <= kMostInstructions;
}

}  // namespace

struct Program::Generator {
  Generator(const Pass& walked, const TileCode::Use& use, bool gains)
      : pass(walked), use(use), tiering(TileCode::estimate(pass), gains) {}

  Pass pass;
  TileCode::Use use;
  codegen::Tiering<TileCode> tiering;
};

Program::Program(const Pass& pass, const Dims& order, const TileCode::Use& use)
    : Steps(pass, order) {
  // The interpreter does best at what is one loop from memory to memory, or a plain copy.
  // A large map also gains by aligned stores, which may bypass the caches.
  const bool is_large_map = use.writes_outputs && element_count(pass.domain) >= kLargeMap;
  const bool saves_a_loop = use.ending != codegen::Ending::kStore || (is_large_map && loops() > 0);
  const bool gains =
      loops() + (saves_a_loop ? 1 : 0) > (reads_in_place() ? 1 : 0) && suits_generated_code(pass);
  if (!gains && codegen::policy() != codegen::Policy::kAlways) return;
  auto generator = std::make_shared<Generator>(pass, use, gains);
  if (!order.empty()) {
    generator->pass.domain = Layout(pass.domain).transposed(order).shape;
    for (Argument& each : generator->pass.arguments) each.layout = each.layout.transposed(order);
  }
  generator_ = std::move(generator);
}

const TileCode* Program::code_for_run(const Addresses& addresses) const {
  if (generator_ == nullptr || !addresses.may_generate) return nullptr;
  const int64_t work = element_count(generator_->pass.domain) * cost();
  return generator_->tiering.find(
      work / threads_for(work) + generator_->pass.program.size() * codegen::kWorkToStartStep,
      [&](const codegen::Target& target) {
        return TileCode::generate(generator_->pass, generator_->use, target);
      });
}

Evaluator::Evaluator(const BoundProgram& program, int64_t capacity) {
  if (program.code() == nullptr) {
    interpreter_.emplace(program.program_, program.addresses().arguments, capacity);
    return;
  }
  runner_.emplace(*program.code(), program.addresses(), capacity);
  results_.resize(program->results(), nullptr);
  blocks_.emplace(results_.size(), capacity * program->widest_item());
}

void Evaluator::run(const Tile& tile, Destinations destinations) {
  if (interpreter_) return interpreter_->run(tile, destinations);
  for (int i = 0; i < results_.size(); ++i) {
    const bool is_given = i < std::ssize(destinations) && destinations[i] != nullptr;
    results_[i] = is_given ? destinations[i] : blocks_->block(i);
  }
  runner_->run(tile, results_);
}

}  // namespace weft::detail::cpu
