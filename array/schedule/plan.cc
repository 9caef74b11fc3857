#include "weft/array/schedule/plan.h"

#include <algorithm>
#include <utility>

#include "weft/array/base/hash.h"
#include "weft/array/schedule/boxes.h"
#include "weft/array/schedule/draft.h"
#include "weft/array/schedule/in_place.h"
#include "weft/array/schedule/lowering.h"
#include "weft/array/schedule/memory.h"
#include "weft/array/schedule/merging.h"
#include "weft/array/schedule/reuse.h"
#include "weft/array/schedule/rows.h"
#include "weft/array/schedule/sequences.h"
#include "weft/array/schedule/simplify.h"

namespace weft::detail {
namespace {

// Calls `visit(argument, buffer)` for everything that the kernel reads or writes.
template <class Visit>
void for_each_access(Kernel& kernel, const Visit& visit) {
  for (Pass& pass : kernel.passes) {
    for (int i = 0; i < pass.reads.size(); ++i) {
      if (pass.reads[i] != kNoBuffer) visit(pass.arguments[i], pass.reads[i]);
    }
    for (int i = 0; i < pass.writes.size(); ++i) visit(pass.outputs[i], pass.writes[i]);
  }
}

// Numbers the kernel's buffers from zero, and returns where they lie. The launch also takes over
// where in each the kernel starts, so that the steps of an unrolled loop have equal kernels.
SmallVector<Plan::Reference, 4> extract_arguments(Task& task,
                                                  const std::vector<Plan::Reference>& places) {
  Kernel& kernel = task.kernel;
  const bool offsets_are_free = kernel.kind == Kernel::Kind::kSingle && !has_cuts(task.pass());
  SmallVector<int, 8> values;
  Dims starts;
  SmallVector<Plan::Reference, 4> arguments;
  for_each_access(kernel, [&](const Argument& argument, int value) {
    if (values.contains(value) || task.locals.contains(value)) return;
    values.push_back(value);
    starts.push_back(offsets_are_free ? argument.layout.offset : 0);
    arguments.push_back(places[value]);
    arguments.back().offset += starts.back() * argument.dtype.itemsize();
  });
  kernel.given_buffers = values.size();
  values.append(task.locals);
  starts.resize(values.size(), 0);
  for_each_access(kernel, [&](Argument& argument, int& buffer) {
    buffer = static_cast<int>(std::ranges::find(values, buffer) - values.begin());
    argument.layout.offset -= starts[buffer];
  });
  return arguments;
}

uint32_t hash_of(const Kernel& kernel) {
  Hasher hasher;
  for (const Pass& pass : kernel.passes) {
    hasher.add(hash_of(pass.primitive)).add_each(pass.domain);
    for (const Argument& argument : pass.arguments) hasher.add(argument.layout.offset);
    for (const Argument& output : pass.outputs) hasher.add(output.layout.offset);
    for (const Instruction& instruction : pass.program) {
      hasher.add(static_cast<uint64_t>(instruction.map.op)).add_each(instruction.operands);
    }
    if (const auto* call = std::get_if<HostCall>(&pass.primitive)) {
      hasher.add_address(call->function.get());
    }
    for (const auto& callee : callees_of(pass.primitive)) hasher.add_address(callee.get());
  }
  return hasher.value();
}

void add_launches(Tasks tasks, const std::vector<Plan::Reference>& places, Plan& plan) {
  HashIndex distinct;
  plan.launches.reserve(tasks.size());
  for (std::unique_ptr<Task>& task : tasks) {
    SmallVector<Plan::Reference, 4> arguments = extract_arguments(*task, places);
    const uint32_t hash = hash_of(task->kernel);
    int kernel =
        distinct.find(hash, [&](int other) { return plan.kernels[other] == task->kernel; });
    if (kernel == HashIndex::kAbsent) {
      kernel = static_cast<int>(plan.kernels.size());
      distinct.insert(hash, kernel);
      plan.kernels.push_back(std::move(task->kernel));
    }
    plan.launches.push_back(
        {.kernel = kernel, .arguments = std::move(arguments), .origins = std::move(task->origins)});
    task.reset();
  }
}

template <class T>
int64_t heap_bytes(const std::vector<T>& items) {
  return static_cast<int64_t>(items.capacity() * sizeof(T));
}

}  // namespace

int64_t Plan::bytes() const {
  int64_t total = int64_t{sizeof(Plan)} + heap_bytes(buffers) + heap_bytes(kernels) +
                  heap_bytes(launches) + heap_bytes(sequences) + heap_bytes(reuses) +
                  heap_bytes(outputs);
  for (const Launch& launch : launches) {
    total += launch.arguments.heap_bytes() + launch.origins.heap_bytes();
  }
  for (const Kernel& kernel : kernels) {
    total += kernel.passes.heap_bytes();
    for (const Pass& pass : kernel.passes) {
      total += pass.program.heap_bytes() + pass.arguments.heap_bytes() + pass.outputs.heap_bytes();
    }
  }
  return total;
}

Plan schedule(Function function) {
  simplify(function);
  Draft draft(function, lower(function));
  merge_passes(draft);
  attach_epilogues(draft);
  group_by_rows(draft);
  write_in_place(draft);

  Plan plan;
  const std::vector<Plan::Reference> places = place_values(draft, plan);
  add_launches(std::move(draft.tasks), places, plan);
  decide_lifetimes(plan);
  find_sequences(plan);
  find_reuses(plan);
  return plan;
}

}  // namespace weft::detail
