#include "weft/array/schedule/in_place.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/boxes.h"

namespace weft::detail {
namespace {

// Below this many elements, an update is not worth copying around.
constexpr int64_t kLargeUpdate = 32 << 10;
constexpr int64_t kShortestRow = 32;

// Whether the pass only copies one whole buffer that the plan may write to.
bool copies_own_buffer(const Draft& draft, const Pass& pass) {
  if (pass.program.size() != 1 || pass.reads[0] == kNoBuffer) return false;
  const Function& function = draft.function;
  const int source = pass.reads[0];
  const bool is_own = !function[source].is_input() || function.donated.contains(source);
  return is_own && !draft.uses[source].is_output && draft.covers(pass.arguments[0], source);
}

// The box of its base that `update` overwrites, if that is most of it and has no gaps.
std::optional<Box> overwritten_box(const Pass& copy, const Pass& update) {
  const Layout& whole = copy.output().layout;
  const Layout& part = update.output().layout;
  const int64_t size = element_count(part.shape);
  if (size < kLargeUpdate || part.shape.back() < kShortestRow ||
      2 * size < element_count(whole.shape) || part.strides != whole.strides) {
    return std::nullopt;
  }
  Box box = {{}, part.shape};
  for (int axis = 0; axis < whole.shape.size(); ++axis) {
    box.start.push_back(part.offset / whole.strides[axis] % whole.shape[axis]);
  }
  return box;
}

// Makes one map of the copy of a base and its update, which then copies only what the update
// leaves. Returns whether it did.
bool absorb_update(Task& task, const Task& next) {
  Pass& copy = task.pass();
  const Pass& update = next.pass();
  const auto checks = [](const Instruction& step) { return step.map.check != nullptr; };
  if (!task.kernel.backend->traits().copies_around_updates ||
      next.role != Task::Role::kUpdatesBase || !is<Map>(update.primitive) ||
      copy.writes.size() > 1 || update.writes != copy.writes ||
      std::ranges::any_of(copy.program, checks)) {
    return false;
  }
  const std::optional<Box> box = overwritten_box(copy, update);
  if (!box) return false;

  Pass both = box->extents == copy.domain ? Pass(copy.primitive, copy.domain, copy.output()) : copy;
  both.writes = copy.writes;
  Pass moved = update;
  for (auto& [dtype, layout] : moved.arguments) {
    for (int axis = 0; axis < copy.domain.size(); ++axis)
      layout.offset -= box->start[axis] * layout.strides[axis];
    layout.shape = copy.domain;
  }
  SmallVector<int, 32> images;
  for (Instruction& step : moved.program) {
    if (step.kind == Instruction::Kind::kChoose) step.cut.position += box->start[step.cut.axis];
    images.push_back(emit_copy(both, moved, step, images));
  }
  const int base = copy.results[0];
  int value = images[update.results[0]];
  const auto choose = [&](int before, int after, int axis, int64_t position) {
    return emit(both, {.kind = Instruction::Kind::kChoose,
                       .dtype = copy.output().dtype,
                       .operands = {before, after},
                       .cut = {axis, position}});
  };
  for (int axis = 0; axis < copy.domain.size(); ++axis) {
    const int64_t end = box->start[axis] + box->extents[axis];
    if (box->start[axis] > 0) value = choose(base, value, axis, box->start[axis]);
    if (end < copy.domain[axis]) value = choose(value, base, axis, end);
  }
  both.results = {value};
  if (count_boxes(cuts_of(both)) > kMaxBoxes) return false;
  copy = std::move(both);
  for (const Origin& origin : next.origins) task.add_origin(origin);
  return true;
}

}  // namespace

void write_in_place(Draft& draft) {
  std::vector<int>& homes = draft.homes;
  Task* copy = nullptr;  // The task before, if it copies a base.
  for (std::unique_ptr<Task>& task : draft.tasks) {
    // `uses` now counts the reads that are still to come.
    for (const Pass& pass : task->kernel.passes) {
      for (const int buffer : pass.reads) {
        if (buffer != kNoBuffer) --draft.uses[buffer].reads;
      }
    }
    const Pass& first = task->pass();
    Task* const before = std::exchange(copy, nullptr);
    if (task->role == Task::Role::kCopiesBase && copies_own_buffer(draft, first) &&
        draft.uses[first.reads[0]].reads == 0) {
      homes[first.writes[0]] = homes[first.reads[0]];
      homes[first.reads[0]] = kNoBuffer;
      task.reset();
      continue;
    }
    for (Pass& pass : task->kernel.passes) {
      for (int& buffer : pass.writes) buffer = homes[buffer];
      for (int& buffer : pass.reads) {
        if (buffer != kNoBuffer) buffer = homes[buffer];
      }
    }
    if (task->role == Task::Role::kCopiesBase) copy = task.get();
    if (before != nullptr && absorb_update(*before, *task)) task.reset();
  }
  std::erase(draft.tasks, nullptr);
}

}  // namespace weft::detail
