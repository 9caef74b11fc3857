#include "weft/array/cpu/wavefront_order.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "weft/array/cpu/interpreter/tile.h"

namespace weft::detail::cpu {
namespace {

// In elements. Smaller arrays stay in a core's own cache anyway.
constexpr int64_t kSmallestMap = 128 * kBlock;
constexpr int64_t kBandSize = 16 * kBlock;
constexpr int64_t kFewestBands = 8;
constexpr int64_t kMostBands = 4096;
constexpr int64_t kFewestRowsInBand = 8;
// Each map stays this share of a band behind the one before, which is more than most stencils
// reach.
constexpr int64_t kLagDivisor = 4;
// More would spread the front over more than a cache, and leave too much to the edges.
constexpr int kMostMaps = 6;
// Dependencies are found between pieces of memory, of which a band has about this many.
constexpr int64_t kGranulesInBand = 32;

int64_t bands_in(const Shape& domain) {
  return std::min({element_count(domain) / kBandSize, domain[0] / kFewestRowsInBand, kMostBands});
}

// Whether it is a large map that goes through its arrays in order.
bool can_join(const Kernel& kernel) {
  const Pass& pass = kernel.passes[0];
  if (kernel.kind != Kernel::Kind::kSingle || !is<Map>(pass.primitive)) return false;
  if (element_count(pass.domain) < kSmallestMap || bands_in(pass.domain) < kFewestBands)
    return false;
  const auto is_in_order = [&](const Argument& array) {
    const Layout runs = array.layout.collapsed();
    const Reach row(array.layout.axes(1, array.layout.shape.size()));
    const int64_t pitch =
        std::max(std::abs(array.layout.strides[0]), element_count(pass.domain) / pass.domain[0]);
    return std::abs(runs.strides.back()) <= 1 && runs.shape.back() >= kShortRun / 4 &&
           row.high - row.low < pitch;
  };
  // The error for a value out of range names the first, which bands out of order would not find.
  const auto checks_range = [](const Instruction& step) {
    return step.map.op == ScalarOp::kCheckRange;
  };
  return std::ranges::none_of(pass.program, checks_range) &&
         std::ranges::all_of(pass.arguments, is_in_order) &&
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

const Pass& pass_of(const Plan& plan, const Plan::Launch& launch) {
  return plan.kernels[launch.kernel].passes[0];
}

// No task waits for another on account of any other buffer.
std::set<int> written_by(const Plan& plan, std::span<const Plan::Launch> launches) {
  std::set<int> buffers;
  for (const Plan::Launch& launch : launches) {
    for (const int written : pass_of(plan, launch).writes)
      buffers.insert(launch.arguments[written].buffer);
  }
  return buffers;
}

// The granules of the buffers that a wavefront writes.
class Granules {
 public:
  // What a task that has these uses must wait for.
  Bands needed_by(std::span<const Use> uses) {
    Bands needed;
    for (const Use& use : uses) {
      for (const Granule& each : of(use)) needed.add(use.writes ? each.users : each.writers);
    }
    return needed;
  }

  void mark(std::span<const Use> uses, const Bands& needed) {
    for (const Use& use : uses) {
      for (Granule& each : of(use)) {
        each.users.add(needed);
        if (use.writes) each.writers.add(needed);
      }
    }
  }

 private:
  std::span<Granule> of(const Use& use) {
    std::vector<Granule>& all = buffers_[use.buffer];
    all.resize(std::max<size_t>(all.size(), use.end));
    return std::span(all).subspan(use.begin, use.end - use.begin);
  }

  std::map<int, std::vector<Granule>> buffers_;
};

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

WavefrontOrder::WavefrontOrder(const Plan& plan, std::span<const Plan::Launch> launches)
    : bands_(static_cast<int>(bands_in(pass_of(plan, launches[0]).domain))) {
  const Pass& first = pass_of(plan, launches[0]);
  const std::set<int> written = written_by(plan, launches);
  int64_t granule_bytes = element_count(first.domain) * first.output().dtype.itemsize() / bands_;
  for (const int buffer : written)
    granule_bytes = std::max(granule_bytes, plan.buffers[buffer].bytes / kMostBands);
  granule_bytes /= kGranulesInBand;
  Granules granules;
  for (int map = 0; const Plan::Launch& launch : launches) {
    const Pass& pass = pass_of(plan, launch);
    heights_.push_back(pass.domain[0]);
    std::vector<std::vector<Use>> uses(bands_);
    for (const Box& box : boxes_of(pass)) {
      const auto add_uses = [&](const Argument& array, int number, bool writes) {
        if (number == kNoBuffer || !written.contains(launch.arguments[number].buffer)) return;
        const Plan::Reference& whole = launch.arguments[number];
        const auto granule_of = [&](int64_t place) {
          return (whole.offset + place * array.dtype.itemsize()) / granule_bytes;
        };
        Layout rows = array.layout;
        for (int band = 0; band < bands_; ++band) {
          const auto [begin, end] = rows_in(box, map, band);
          if (begin >= end) continue;
          rows.shape[0] = end - begin;
          rows.offset = array.layout.offset + begin * rows.strides[0];
          const Reach reach(rows);
          uses[band].push_back(
              {writes, whole.buffer, granule_of(reach.low), granule_of(reach.high + 1) + 1});
        }
      };
      const Pass part = within(pass, box);
      for (int i = 0; i < part.reads.size(); ++i)
        add_uses(part.arguments[i], part.reads[i], /*writes=*/false);
      for (int i = 0; i < part.writes.size(); ++i)
        add_uses(part.outputs[i], part.writes[i], /*writes=*/true);
    }

    // The bands of one map never depend on each other, so all look before any leaves its mark.
    for (int band = 0; band < bands_; ++band) {
      merge_overlapping(uses[band]);
      Bands needed = granules.needed_by(uses[band]);
      needed.add({band, band});
      tasks_.push_back({map, band, needed.lowest, needed.highest});
    }
    for (const Task& task : std::span(tasks_).last(bands_))
      granules.mark(uses[task.band], {task.lowest, task.highest});
    ++map;
  }
  std::ranges::sort(tasks_, {},
                    [](const Task& task) { return std::tuple(task.highest, task.map, task.band); });
}

std::vector<int64_t> WavefrontOrder::key_of(const Plan& plan,
                                            std::span<const Plan::Launch> launches) {
  const std::set<int> written = written_by(plan, launches);
  std::vector<int64_t> key;
  for (const Plan::Launch& launch : launches) {
    key.push_back(launch.kernel);
    for (const auto& [buffer, offset, bytes] : launch.arguments) {
      const bool matters = written.contains(buffer);
      key.insert(key.end(), {matters ? buffer : kNoBuffer, matters ? offset : 0});
    }
  }
  return key;
}

WavefrontOrder::Rows WavefrontOrder::rows_in(const Box& box, int map, int band) const {
  const int64_t height = heights_[map];
  const auto start_of = [&](int64_t some) {
    const int64_t row =
        some == bands_ ? height : (some * kLagDivisor - map) * height / (bands_ * kLagDivisor);
    return row - box.start[0];
  };
  return {std::max<int64_t>(start_of(band), 0), std::min(start_of(band + 1), box.extents[0])};
}

}  // namespace weft::detail::cpu
