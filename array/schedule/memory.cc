#include "weft/array/schedule/memory.h"

#include <map>
#include <optional>
#include <utility>

#include "weft/array/schedule/arena.h"
#include "weft/array/schedule/backend.h"

namespace weft::detail {
namespace {

using ValueId = Function::ValueId;

// Calls `visit` with each value that the task reads or writes in memory, perhaps several times.
template <class Visit>
void for_each_value(const Task& task, const Visit& visit) {
  const auto visit_each = [&](const auto& ids) {
    for (const ValueId id : ids) {
      if (id != kNoBuffer && !task.locals.contains(id)) visit(id);
    }
  };
  for (const Pass& pass : task.kernel.passes) {
    visit_each(pass.reads);
    visit_each(pass.writes);
  }
}

class Placement {
 public:
  Placement(const Draft& draft, Plan& plan)
      : draft_(draft),
        function_(draft.function),
        plan_(plan),
        places_(function_.values.size(), {kNoBuffer, 0, 0}),
        live_ranges_(function_.values.size()) {
    for (int step = std::ssize(draft.tasks) - 1; step >= 0; --step) {
      for_each_value(*draft.tasks[step], [&](ValueId id) { live_ranges_[id].first_step = step; });
    }
    plan.inputs = function_.inputs.size();
    for (const ValueId input : function_.inputs) give_own_buffer(input);
    for (const ValueId output : function_.outputs) add_output(output);
    if (!function_.optional_outputs.empty()) add_optional_outputs();
    place_temporaries();
  }

  std::vector<Plan::Reference> take() { return std::move(places_); }

 private:
  struct LiveRange {
    int first_step = -1;
    int64_t block_bytes = 0;  // What it gives to the arena at that step.
  };

  bool is_placed(ValueId id) const { return places_[id].buffer != kNoBuffer; }

  int add_buffer(Backend* backend, int64_t bytes) {
    plan_.buffers.push_back({backend, bytes});
    return static_cast<int>(plan_.buffers.size()) - 1;
  }

  void give_own_buffer(ValueId id) {
    const int64_t bytes = function_[id].bytes();
    places_[id] = {add_buffer(function_[id].backend, bytes), 0, bytes};
  }

  bool ends_in_memory(ValueId id) const {
    const ValueId home = draft_.homes[function_[id].storage];
    return home != kNoBuffer && live_ranges_[home].first_step >= 0;
  }

  void add_optional_outputs() {
    std::vector<bool> is_wanted(function_.values.size());
    for (const ValueId id : function_.held) is_wanted[id] = true;
    for (ValueId id = function_.values.size() - 1; id >= 0; --id) {
      const Function::Value& value = function_[id];
      if (!is_wanted[id] || value.is_input() || (value.storage == id && ends_in_memory(id)))
        continue;
      for (const ValueId operand : function_.source_of(id).operands) is_wanted[operand] = true;
    }
    for (const ValueId id : function_.optional_outputs) {
      if (is_wanted[id] && ends_in_memory(id)) {
        add_output(id);
      } else {
        plan_.outputs.emplace_back();
      }
    }
  }

  void add_output(ValueId id) {
    const Function::Value& value = function_[id];
    const ValueId home = draft_.homes[value.storage];
    if (!is_placed(home)) {
      give_own_buffer(home);
      live_ranges_[home].block_bytes = function_[home].bytes();
    }
    plan_.outputs.emplace_back(Plan::Output{places_[home].buffer, {value.dtype, value.layout}});
  }

  // Goes backwards, so that a value is placed at its last use, and its memory is free before its
  // first. That holds for the memory of a result too.
  void place_temporaries() {
    for (int step = std::ssize(draft_.tasks) - 1; step >= 0; --step) {
      const Task& task = *draft_.tasks[step];
      for_each_value(task, [&](ValueId id) {
        if (!is_placed(id)) place(id);
      });
      if (step == 0) break;
      for_each_value(task, [&](ValueId id) {
        if (live_ranges_[id].first_step != step || live_ranges_[id].block_bytes == 0) return;
        if (Arena* arena = arena_for(id)) {
          const Arena::Place place = {places_[id].buffer, places_[id].offset};
          arena->give({place, std::exchange(live_ranges_[id].block_bytes, 0)});
        }
      });
    }
    for (const auto& [backend, entry] : arenas_)
      plan_.buffers[entry.first].bytes = entry.second.bytes();
  }

  void place(ValueId id) {
    const int64_t bytes = function_[id].bytes();
    Arena* arena = bytes > 0 ? arena_for(id) : nullptr;
    const std::optional<Arena::Block> block = arena != nullptr ? arena->take(bytes) : std::nullopt;
    if (!block) return give_own_buffer(id);
    places_[id] = {block->place.buffer, block->place.offset, bytes};
    live_ranges_[id].block_bytes = block->bytes;
  }

  // Null if the value's device has none.
  Arena* arena_for(ValueId id) {
    Backend* backend = function_[id].backend;
    const int64_t alignment = backend->traits().arena_alignment;
    if (alignment == 0) return nullptr;
    if (!arenas_.contains(backend)) {
      const int buffer = add_buffer(backend, 0);
      plan_.buffers[buffer].is_arena = true;
      arenas_.try_emplace(backend, buffer, Arena(buffer, alignment));
    }
    return &arenas_.at(backend).second;
  }

  const Draft& draft_;
  const Function& function_;
  Plan& plan_;
  std::vector<Plan::Reference> places_;
  std::vector<LiveRange> live_ranges_;
  std::map<const Backend*, std::pair<int, Arena>> arenas_;  // Each with the number of its buffer.
};

}  // namespace

std::vector<Plan::Reference> place_values(const Draft& draft, Plan& plan) {
  return Placement(draft, plan).take();
}

void decide_lifetimes(Plan& plan) {
  std::vector<Plan::Launch*> last_users(plan.buffers.size());
  if (plan.launches.empty()) return;
  // Where temporaries lie in results, those come first, and so does the arena: a run that
  // lacks memory then fails before it has written anything.
  for (const std::optional<Plan::Output>& output : plan.outputs) {
    if (!output || output->buffer < plan.inputs || last_users[output->buffer] != nullptr ||
        plan.buffers[output->buffer].backend->traits().arena_alignment == 0) {
      continue;
    }
    last_users[output->buffer] = plan.launches.data();
    plan.launches[0].allocations.push_back(output->buffer);
  }
  for (int buffer = 0; buffer < std::ssize(plan.buffers); ++buffer) {
    if (!plan.buffers[buffer].is_arena || plan.buffers[buffer].bytes == 0) continue;
    last_users[buffer] = plan.launches.data();
    plan.launches[0].allocations.push_back(buffer);
  }
  for (Plan::Launch& launch : plan.launches) {
    for (const Plan::Reference& argument : launch.arguments) {
      if (argument.buffer < plan.inputs) continue;
      if (last_users[argument.buffer] == nullptr) launch.allocations.push_back(argument.buffer);
      last_users[argument.buffer] = &launch;
    }
  }
  for (const std::optional<Plan::Output>& output : plan.outputs) {
    if (output) last_users[output->buffer] = nullptr;
  }
  for (int buffer = 0; Plan::Launch* launch : last_users) {
    if (launch != nullptr) launch->releases.push_back(buffer);
    ++buffer;
  }
}

}  // namespace weft::detail
