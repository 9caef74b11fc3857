#include "weft/array/runtime/compiled_plan.h"

#include "weft/array/base/counters.h"
#include "weft/array/runtime/observer.h"

namespace weft::detail {

Binding binding_of(const Node& node) {
  return {node.buffer().get(), node.layout.offset * node.dtype.itemsize(), node.buffer()->bytes()};
}

bool can_donate(const Node& node, int64_t references) {
  return node.references() == references && node.buffer()->writable() &&
         node.bytes() == node.buffer()->bytes() && node.layout.offset == 0 &&
         node.layout.contiguous();
}

CompiledPlan::CompiledPlan(Function function)
    : plan_(schedule(std::move(function))), bytes_(plan_.bytes()) {
  for (const Kernel& kernel : plan_.kernels) {
    if (ControlFlow control_flow = compile_control_flow(kernel.passes.front())) {
      control_flows_.resize(&kernel - plan_.kernels.data());
      control_flows_.push_back(std::move(control_flow));
      continue;
    }
    if (executable_for(kernel.backend) != nullptr) continue;
    bytes_ +=
        executables_.emplace_back(kernel.backend, kernel.backend->compile(plan_)).second->bytes();
  }
  counters.plan_bytes.add(bytes_);
}

CompiledPlan::~CompiledPlan() { counters.plan_bytes.add(-bytes_); }

const Executable* CompiledPlan::executable_for(const Backend* backend) const {
  for (const auto& [owner, executable] : executables_) {
    if (owner == backend) return executable.get();
  }
  return nullptr;
}

const ControlFlow* CompiledPlan::control_flow_of(int kernel) const {
  const bool has_one = kernel < std::ssize(control_flows_) && control_flows_[kernel];
  return has_one ? &control_flows_[kernel] : nullptr;
}

void CompiledPlan::launch(int kernel, std::span<const Binding> buffers) const {
  if (const ControlFlow* control_flow = control_flow_of(kernel)) return (*control_flow)(buffers);
  executable_for(plan_.kernels[kernel].backend)->launch(kernel, buffers);
}

CompiledPlan::Buffers CompiledPlan::run(std::span<const Binding> inputs, Donated donated) const {
  Buffers buffers(static_cast<int>(plan_.buffers.size()), BufferRef());
  for (const auto& [result, candidates] : plan_.reuses) {
    for (const int input : candidates) {
      if (buffers[result] || input >= donated.size() || !donated[input]) continue;
      donated[input] = false;
      buffers[result] = BufferRef::share(inputs[input].buffer);
    }
  }
  const auto allocate = [&](int number) {
    if (buffers[number]) return;
    buffers[number] = plan_.buffers[number].backend->allocate(plan_.buffers[number].bytes);
  };
  Bindings arguments;
  // An observer sees each kernel.
  auto sequence = LaunchObserver::any() ? plan_.sequences.end() : plan_.sequences.begin();
  for (int next = 0; next < std::ssize(plan_.launches);) {
    const Plan::Launch& first = plan_.launches[next];
    const bool is_sequence = sequence != plan_.sequences.end() && sequence->first == next;
    const Plan::Launch& launch = is_sequence ? sequence->whole : first;
    next = is_sequence ? sequence++->end : next + 1;
    for (const int number : launch.allocations) allocate(number);
    arguments.clear();
    for (const auto& [number, offset, bytes] : launch.arguments) {
      Binding& argument = arguments.emplace_back(
          number < plan_.inputs ? inputs[number] : Binding{buffers[number].get(), 0, bytes});
      argument.offset += offset;
    }
    if (const ControlFlow* control_flow = control_flow_of(launch.kernel)) {
      (*control_flow)(arguments);
    } else if (LaunchObserver::any() && !is_sequence) [[unlikely]] {
      launch_observed(launch, arguments);
    } else {
      executable_for(plan_.kernels[first.kernel].backend)->launch(launch.kernel, arguments);
    }
    for (const int number : launch.releases) buffers[number] = BufferRef();
  }
  // No kernel writes an empty result.
  for (const std::optional<Plan::Output>& output : plan_.outputs) {
    if (output && output->buffer >= plan_.inputs) allocate(output->buffer);
  }
  return buffers;
}

void CompiledPlan::launch_observed(const Plan::Launch& launch,
                                   std::span<const Binding> arguments) const {
  const Kernel& kernel = plan_.kernels[launch.kernel];
  kernel.backend->finish();
  const auto start = LaunchObserver::Clock::now();
  executable_for(kernel.backend)->launch(launch.kernel, arguments);
  kernel.backend->finish();
  LaunchObserver::notify_all({kernel, launch, start, LaunchObserver::Clock::now()});
}

}  // namespace weft::detail
