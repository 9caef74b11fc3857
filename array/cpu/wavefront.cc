#include "weft/array/cpu/wavefront.h"

#include <algorithm>
#include <deque>
#include <tuple>

#include "weft/array/base/counters.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

// In elements. Smaller arrays stay in a core's own cache anyway.
constexpr int64_t kSmallestMap = 128 * kBlock;
constexpr int64_t kBandSize = 16 * kBlock;
constexpr int64_t kFewestBands = 8;
constexpr int64_t kFewestRowsInBand = 8;
// Each map stays this share of a band behind the one before, which is more than most stencils
// reach.
constexpr int64_t kLagDivisor = 4;
// More would spread the front over more than a cache, and leave too much to the edges.
constexpr int kMostMaps = 6;
// Dependencies are found between pieces of memory, of which a band has about this many.
constexpr int64_t kGranulesInBand = 32;

int64_t bands_in(const Shape& domain) {
  return std::min(element_count(domain) / kBandSize, domain[0] / kFewestRowsInBand);
}

// Whether it is a large map that goes through its arrays in order.
bool can_join(const Kernel& kernel) {
  const Pass& pass = kernel.passes[0];
  if (kernel.kind != Kernel::Kind::kSingle || !is<Map>(pass.primitive)) return false;
  if (element_count(pass.domain) < kSmallestMap || bands_in(pass.domain) < kFewestBands)
    return false;
  const auto is_in_order = [](const Argument& array) {
    const Layout runs = array.layout.collapsed();
    return std::abs(runs.strides.back()) <= 1 && runs.shape.back() >= kShortRun / 4;
  };
  return std::ranges::all_of(pass.arguments, is_in_order) &&
         std::ranges::all_of(pass.outputs, is_in_order);
}

bool reads_result_of(const Plan& plan, const Plan::Launch& reader, const Plan::Launch& writer) {
  for (const int written : plan.kernels[writer.kernel].passes[0].writes) {
    const Plan::Reference& a = writer.arguments[written];
    for (const int read : plan.kernels[reader.kernel].passes[0].reads) {
      if (read == kNoBuffer) continue;
      const Plan::Reference& b = reader.arguments[read];
      if (a.buffer == b.buffer && std::abs(a.offset - b.offset) < a.bytes / 2) return true;
    }
  }
  return false;
}

// A range of bands, which is empty at first.
struct Bands {
  void add(const Bands& other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
  }

  int lowest = INT32_MAX;
  int highest = -1;
};

// All that the tasks which have used some memory depend on.
struct Granule {
  Bands writers;
  Bands users;
};

// Some granules of one buffer that a task uses.
struct Use {
  auto operator<=>(const Use&) const = default;

  bool writes;
  int buffer;
  int64_t begin;
  int64_t end;
};

void merge_overlapping(std::vector<Use>& uses) {
  std::ranges::sort(uses);
  size_t kept = 0;
  for (const Use& use : uses) {
    Use* const last = kept > 0 ? &uses[kept - 1] : nullptr;
    if (last && last->writes == use.writes && last->buffer == use.buffer &&
        use.begin <= last->end) {
      last->end = std::max(last->end, use.end);
    } else {
      uses[kept++] = use;
    }
  }
  uses.resize(kept);
}

}  // namespace

int end_of_wavefront(const Plan& plan, int first) {
  const Kernel& leader = plan.kernels[plan.launches[first].kernel];
  int end = first;
  for (; end < std::min<int64_t>(first + kMostMaps, std::ssize(plan.launches)); ++end) {
    const Plan::Launch& launch = plan.launches[end];
    const Kernel& kernel = plan.kernels[launch.kernel];
    if (kernel.backend != leader.backend || !can_join(kernel)) break;
    const int64_t rows = leader.passes[0].domain[0];
    const auto feeds_it = [&](const Plan::Launch& other) {
      return reads_result_of(plan, launch, other);
    };
    const bool follows = std::abs(kernel.passes[0].domain[0] - rows) <= rows / kFewestBands &&
                         std::any_of(&plan.launches[first], &launch, feeds_it);
    if (end > first && !follows) break;
  }
  return end;
}

Wavefront::Wavefront(const Plan& plan, const Plan::Sequence& sequence)
    : plan_(plan),
      sequence_(sequence),
      launches_(std::span(plan.launches).subspan(sequence.first, sequence.end - sequence.first)),
      bands_(static_cast<int>(bands_in(pass_of(0).domain))) {
  for (int map = 0; map < std::ssize(launches_); ++map) {
    const Pass& pass = pass_of(map);
    work_ += element_count(pass.domain) * pass.program.size();
    const auto [known, is_new] = kernels_.try_emplace(launch_of(map).kernel);
    if (is_new) known->second = split_into_maps(pass);
  }
  find_dependencies();
  std::ranges::sort(tasks_, {},
                    [](const Task& task) { return std::tuple(task.highest, task.map, task.band); });
}

int64_t Wavefront::first_row(int map, int band) const {
  const int64_t rows = pass_of(map).domain[0];
  if (band == bands_) return rows;
  return std::max<int64_t>((band * kLagDivisor - map) * rows / (bands_ * kLagDivisor), 0);
}

void Wavefront::find_dependencies() {
  const int64_t granule_bytes = element_count(pass_of(0).domain) *
                                pass_of(0).output().dtype.itemsize() / bands_ / kGranulesInBand;
  std::map<int, std::vector<Granule>> memory;
  const auto granules_of = [&](const Use& use) {
    std::vector<Granule>& all = memory[use.buffer];
    all.resize(std::max<size_t>(all.size(), use.end));
    return std::span(all).subspan(use.begin, use.end - use.begin);
  };
  std::vector<std::vector<Use>> uses(bands_);
  for (int map = 0; map < std::ssize(launches_); ++map) {
    for (std::vector<Use>& each : uses) each.clear();
    for (const Box& box : boxes_of(pass_of(map))) {
      const Pass part = within(pass_of(map), box);
      const auto add_uses = [&](const Argument& array, int number, bool writes) {
        if (number == kNoBuffer) return;
        const Plan::Reference& whole = launch_of(map).arguments[number];
        Layout rows = array.layout;
        for (int band = 0; band < bands_; ++band) {
          const int64_t begin = std::max<int64_t>(first_row(map, band) - box.start[0], 0);
          const int64_t end = std::min(first_row(map, band + 1) - box.start[0], box.extents[0]);
          if (begin >= end) continue;
          rows.shape[0] = end - begin;
          rows.offset = array.layout.offset + begin * rows.strides[0];
          const Reach reach(rows);
          const auto granule_of = [&](int64_t place) {
            return (whole.offset + place * array.dtype.itemsize()) / granule_bytes;
          };
          uses[band].push_back(
              {writes, whole.buffer, granule_of(reach.low), granule_of(reach.high + 1) + 1});
        }
      };
      for (int i = 0; i < part.reads.size(); ++i) add_uses(part.arguments[i], part.reads[i], false);
      for (int i = 0; i < part.writes.size(); ++i) add_uses(part.outputs[i], part.writes[i], true);
    }

    // The bands of one map never depend on each other, so all look before any leaves its mark.
    std::vector<Bands> needs(bands_);
    for (int band = 0; band < bands_; ++band) {
      merge_overlapping(uses[band]);
      needs[band] = {band, band};
      for (const Use& use : uses[band]) {
        for (const Granule& each : granules_of(use))
          needs[band].add(use.writes ? each.users : each.writers);
      }
      tasks_.push_back({map, band, needs[band].lowest, needs[band].highest});
    }
    for (int band = 0; band < bands_; ++band) {
      for (const Use& use : uses[band]) {
        for (Granule& each : granules_of(use)) {
          each.users.add(needs[band]);
          if (use.writes) each.writers.add(needs[band]);
        }
      }
    }
  }
}

void Wavefront::operator()(std::span<const Binding> buffers) const {
  struct BoundBox {
    SmallVector<Address, 16> arguments;
    SmallVector<Address, 4> outputs;
    std::optional<BoundProgram> program;
  };
  std::vector<std::deque<BoundBox>> bound(launches_.size());
  for (int map = 0; map < std::ssize(launches_); ++map) {
    const auto address = [&](int number) {
      if (number == kNoBuffer) return Address();
      const Plan::Reference& place = launch_of(map).arguments[number];
      const auto& given = sequence_.whole.arguments;
      const auto found = std::ranges::find(given, place.buffer, &Plan::Reference::buffer);
      return address_of(found - given.begin(), buffers) + place.offset;
    };
    for (const BoxedMap& box : kernels_.at(launch_of(map).kernel)) {
      BoundBox& own = bound[map].emplace_back();
      for (const int read : box.reads) own.arguments.push_back(address(read));
      for (const int write : pass_of(map).writes) own.outputs.push_back(address(write));
      own.program.emplace(box.map.bind({own.arguments, own.outputs}));
    }
  }
  const auto run = [&](const Task& task) {
    for (int i = 0; const auto& [map, box, reads] : kernels_.at(launch_of(task.map).kernel)) {
      const int64_t begin = std::max<int64_t>(first_row(task.map, task.band) - box.start[0], 0);
      const int64_t end =
          std::min(first_row(task.map, task.band + 1) - box.start[0], box.extents[0]);
      const int64_t row = element_count(box.extents) / box.extents[0];
      const BoundProgram& program = *bound[task.map][i++].program;
      if (begin < end) map.run_on_block(Tile::range(begin * row, (end - begin) * row), program);
    }
  };

  counters.kernels.add(std::ssize(launches_));
  const int threads = threads_for(work_);
  const auto share_of = [&](int band) { return int64_t{band} * threads / bands_; };
  const auto is_inside = [&](const Task& task) {
    return share_of(task.lowest) == share_of(task.highest);
  };
  parallel_for(threads, threads, [&](int64_t begin, int64_t end, int) {
    for (const Task& task : tasks_) {
      const int64_t share = share_of(task.band);
      if (begin <= share && share < end && is_inside(task)) run(task);
    }
  });
  std::vector<std::vector<Task>> left(launches_.size());
  for (const Task& task : tasks_) {
    if (!is_inside(task)) left[task.map].push_back(task);
  }
  for (std::vector<Task>& tasks : left) {
    std::ranges::sort(tasks, {}, &Task::band);
    parallel_for(threads, std::ssize(tasks), [&](int64_t begin, int64_t end, int) {
      std::for_each(tasks.begin() + begin, tasks.begin() + end, run);
    });
  }
}

}  // namespace weft::detail::cpu
