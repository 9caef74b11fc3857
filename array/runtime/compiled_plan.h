#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "weft/array/ir/function.h"
#include "weft/array/runtime/control_flow.h"
#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/plan.h"

namespace weft::detail {

using Bindings = SmallVector<Binding, 8>;

// Where the elements of a computed node lie, as the input of a plan.
Binding binding_of(const Node& node);

// Whether a plan may take the buffer of a computed node that has just so many known references.
bool can_donate(const Node& node, int64_t references);

// A function's plan, and the executables of its devices. Every kernel runs through one of these,
// and any number of threads may run one at once.
class CompiledPlan final : public Executable {
 public:
  // For each buffer of the plan: null, unless it holds a result.
  using Buffers = SmallVector<BufferRef, 8>;
  // For each input, whether a result may take its buffer. Those past the end keep theirs.
  using Donated = SmallVector<bool, 16>;

  explicit CompiledPlan(Function function);
  CompiledPlan(const CompiledPlan&) = delete;
  CompiledPlan& operator=(const CompiledPlan&) = delete;
  ~CompiledPlan() override;

  const Plan& plan() const { return plan_; }
  // The memory that it takes itself, which `stats()` counts.
  int64_t bytes() const override { return bytes_; }

  // The caller keeps the inputs alive. If it throws, the donated ones are still whole.
  Buffers run(std::span<const Binding> inputs, Donated donated = {}) const;

  void launch(int kernel, std::span<const Binding> buffers) const override;

 private:
  const ControlFlow* control_flow_of(int kernel) const;
  const Executable* executable_for(const Backend* backend) const;
  void launch_observed(const Plan::Launch& launch, std::span<const Binding> arguments) const;

  const Plan plan_;
  SmallVector<std::pair<const Backend*, std::unique_ptr<const Executable>>, 1> executables_;
  std::vector<ControlFlow> control_flows_;  // For each kernel, up to the last that is one.
  int64_t bytes_;
};

}  // namespace weft::detail
