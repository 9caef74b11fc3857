#include "weft/array/cpu/wavefront.h"

#include <algorithm>
#include <deque>

#include "weft/array/base/counters.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

using Task = WavefrontOrder::Task;

// One box of one map, and the memory that this run gives it.
struct BoundBox {
  template <class Locate>
  BoundBox(const BoxedMap& part, std::span<const int> writes, const Locate& locate)
      : part(part),
        arguments(located(part.reads, locate)),
        outputs(located(writes, locate)),
        program(part.map.bind({arguments, outputs})) {}
  BoundBox(const BoundBox&) = delete;

  template <class Locate>
  static SmallVector<Address, 16> located(std::span<const int> buffers, const Locate& locate) {
    SmallVector<Address, 16> addresses;
    for (const int buffer : buffers)
      addresses.push_back(buffer == kNoBuffer ? nullptr : locate(buffer));
    return addresses;
  }

  const BoxedMap& part;
  SmallVector<Address, 16> arguments;
  SmallVector<Address, 16> outputs;
  BoundProgram program;
};

void run_in_order(const WavefrontOrder& order, size_t maps, int threads,
                  FunctionRef<void(const Task&)> run) {
  const auto share_of = [&](int band) { return int64_t{band} * threads / order.bands(); };
  const auto is_inside = [&](const Task& task) {
    return share_of(task.lowest) == share_of(task.highest);
  };
  parallel_for(threads, threads, [&](int64_t begin, int64_t end, int) {
    for (const Task& task : order.tasks()) {
      const int64_t share = share_of(task.band);
      if (begin <= share && share < end && is_inside(task)) run(task);
    }
  });
  std::vector<std::vector<Task>> left(maps);
  for (const Task& task : order.tasks()) {
    if (!is_inside(task)) left[task.map].push_back(task);
  }
  for (std::vector<Task>& tasks : left) {
    std::ranges::sort(tasks, {}, &Task::band);
    parallel_for(threads, std::ssize(tasks), [&](int64_t begin, int64_t end, int) {
      std::for_each(tasks.begin() + begin, tasks.begin() + end, run);
    });
  }
}

}  // namespace

Wavefronts::Wavefronts(const Plan& plan, const Backend& cpu)
    : plan_(plan), order_of_(plan.sequences.size()) {
  for (size_t i = 0; i < order_of_.size(); ++i) {
    const std::span<const Plan::Launch> launches = launches_of(plan.sequences[i]);
    if (plan.kernels[launches[0].kernel].backend != &cpu) continue;
    order_of_[i] =
        &orders_.try_emplace(WavefrontOrder::key_of(plan, launches), plan, launches).first->second;
    for (const Plan::Launch& launch : launches) {
      if (!has(launch.kernel))
        maps_[launch.kernel] = split_into_maps(plan.kernels[launch.kernel].passes[0]);
    }
  }
}

std::span<const Plan::Launch> Wavefronts::launches_of(const Plan::Sequence& sequence) const {
  return std::span(plan_.launches).subspan(sequence.first, sequence.end - sequence.first);
}

void Wavefronts::run(int sequence, std::span<const Binding> buffers) const {
  const std::span<const Plan::Reference> given = plan_.sequences[sequence].whole.arguments;
  const std::span<const Plan::Launch> launches = launches_of(plan_.sequences[sequence]);
  std::vector<std::deque<BoundBox>> maps(launches.size());
  int64_t work = 0;
  for (size_t map = 0; const Plan::Launch& launch : launches) {
    const Pass& pass = plan_.kernels[launch.kernel].passes[0];
    work += element_count(pass.domain) * pass.program.size();
    const auto locate = [&](int number) {
      const Plan::Reference& place = launch.arguments[number];
      const auto found = std::ranges::find(given, place.buffer, &Plan::Reference::buffer);
      return address_of(static_cast<int>(found - given.begin()), buffers) + place.offset;
    };
    for (const BoxedMap& part : maps_.at(launch.kernel))
      maps[map].emplace_back(part, pass.writes, locate);
    ++map;
  }

  counters.kernels.add(std::ssize(launches));
  const WavefrontOrder& order = *order_of_[sequence];
  run_in_order(order, maps.size(), threads_for(work), [&](const Task& task) {
    for (const BoundBox& bound : maps[task.map]) {
      const Box& box = bound.part.box;
      const auto [begin, end] = order.rows_in(box, task.map, task.band);
      const int64_t row = element_count(box.extents) / box.extents[0];
      if (begin < end)
        bound.part.map.run_on_block({begin * row, end - begin, row, row}, bound.program);
    }
  });
}

}  // namespace weft::detail::cpu
