// The points of the index are sorted stably by their target, the slab that they pick. Those with
// one target then form a run, in index order, and one thread applies the run to each element. So
// nothing races, floats are added in the same order every time, and the base is touched only where
// it is picked.
//
// A run may be millions long, so its thread does not take every update singly. Aligned blocks of
// 16 that lie within a run are folded first, then blocks of 16 of those, and so on, and the thread
// takes the largest blocks that fit. To set, only the last update of a run counts.

#include <algorithm>
#include <functional>
#include <vector>

#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/monoid.h"
#include "weft/gpu/kernels/picks.h"
#include "weft/gpu/kernels/sort.h"
#include "weft/gpu/kernels/tally.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

constexpr int kFanOutBits = 4;
constexpr int kFanOut = 1 << kFanOutBits;
constexpr int kFewestBlocks = 4;  // A smaller level would save less than its dispatch costs.

// The base is (outer, extent, slab), and the updates are (outer, points, slab). Level 0 is the
// updates in sorted order, and each block of a higher level is kFanOut of the one below.
struct Plan {
  Plan(const Scatter& scatter, Runtime& runtime, const Pass& pass, Buffers buffers);

  int top_level() const { return static_cast<int>(level_starts.size()) - 1; }
  int64_t positions(int level) const { return points >> (level * kFanOutBits); }
  int64_t sites(int level) const { return outer * positions(level) * slab; }

  Combine combine;
  const Argument& updates;
  const Buffer& updates_buffer;
  int64_t outer;
  int64_t points;
  int64_t extent;
  int64_t slab;
  BufferRef targets;  // Ascending.
  BufferRef order;    // The point that each of those came from.
  // The blocks above level 0, as (block, outer, slab), and where those of each level start.
  BufferRef blocks;
  std::vector<int64_t> level_starts = {0};
};

Plan::Plan(const Scatter& scatter, Runtime& runtime, const Pass& pass, Buffers buffers)
    : combine(scatter.combine),
      updates(pass.arguments[0]),
      updates_buffer(*buffers[0]),
      points(element_count(pass.domain)),
      targets(runtime.allocate(points * uint32.itemsize())),
      order(runtime.allocate(targets->bytes())) {
  const Shape& base = pass.output().layout.shape;
  const int end = scatter.axis + pass.results.size();
  const Shape indexed = sub_shape(base, scatter.axis, end);
  outer = element_count(sub_shape(base, 0, scatter.axis));
  extent = element_count(indexed);
  slab = element_count(sub_shape(base, end, base.size()));

  const BufferRef unsorted = runtime.allocate(targets->bytes());
  Dispatch dispatch(runtime, "scatter_targets");
  const Picks picks(dispatch, pass, buffers, Layout(indexed), 0);
  generate(dispatch, *unsorted, uint32, points, [&](Value point) { return picks[point]; });
  const Buffer* const operand[] = {unsorted.get()};
  const Pass sort = plain_pass(Sort{}, {uint32, Layout({points})}, uint32, {points});
  sort_with_positions(runtime, sort, operand, *targets, *order);

  int64_t total = 0;
  while (combine != Combine::kSet && positions(top_level() + 1) >= kFewestBlocks) {
    level_starts.push_back(total);
    total += positions(top_level());
  }
  blocks = runtime.allocate(std::max<int64_t>(total * outer * slab, 1) * updates.dtype.itemsize());
}

// One element of the slab, in one outer place, at one position of a level.
struct Site {
  Value outer;
  Value position;
  Value element;
};

// A Plan, declared to a dispatch that has a thread for each Site of one level.
class Levels {
 public:
  Levels(Dispatch& dispatch, const Plan& plan, int level, Elements blocks)
      : dispatch_(dispatch),
        combine_(dispatch.option(plan.combine)),
        blocks_(blocks),
        updates_(
            dispatch.input(plan.updates_buffer, plan.updates.dtype, plan.updates.layout.offset)),
        targets_(dispatch.input(*plan.targets, uint32)),
        order_(dispatch.input(*plan.order, uint32)),
        walk_(dispatch, plan.updates.layout.shape, {plan.updates.layout}),
        level_starts_(dispatch.table(plan.level_starts)),
        outer_(dispatch.count(plan.outer)),
        points_(dispatch.count(plan.points)),
        slab_(dispatch.count(plan.slab)),
        positions_(dispatch.count(plan.positions(level))),
        sites_(dispatch.count(plan.sites(level))) {}

  void at_own_site(const std::function<void(const Site&)>& body) const {
    const Value worker = dispatch_.worker();
    when(worker < sites_, [&] {
      const Value row = worker / slab_;
      body({row / positions_, row % positions_, worker % slab_});
    });
  }

  Value target(Value position) const { return targets_.load(position); }

  // For any position of level 0, even one out of range.
  Value has_target(Value position, Value wanted) const {
    return position < points_ && target(lesser(position, points_ - 1)) == wanted;
  }

  Value update(const Site& site) const {
    const Value row = site.outer * points_ + order_.load(site.position);
    return updates_.load(walk_[row * slab_ + site.element][0]);
  }

  Value block_place(Value level, const Site& site) const {
    return ((level_starts_[level] + site.position) * outer_ + site.outer) * slab_ + site.element;
  }

  Value load(Value level, const Site& site) const {
    const Variable found(constant(register_type(updates_.dtype()), 0));
    when(
        level == 0, [&] { found = update(site); },
        [&] { found = blocks_.load(block_place(level, site)); });
    return found;
  }

  Value combined(Value a, Value b) const {
    const Reduction reduction = combine_ == Combine::kAdd   ? Reduction::kSum
                                : combine_ == Combine::kMin ? Reduction::kMin
                                                            : Reduction::kMax;
    return combine(reduction, updates_.dtype(), a, b);
  }

 private:
  const Dispatch& dispatch_;
  Combine combine_;
  Elements blocks_;
  Elements updates_;
  Elements targets_;
  Elements order_;
  Walk walk_;
  Table level_starts_;
  Parameter outer_;
  Parameter points_;
  Parameter slab_;
  Parameter positions_;
  Parameter sites_;
};

// In positions of level 0.
Value block_length(Value level) { return Value(1) << level * kFanOutBits; }

void fold_blocks(Runtime& runtime, const Plan& plan, int level_number, int64_t sites) {
  Dispatch dispatch(runtime, "scatter_blocks");
  const Elements blocks = dispatch.output(*plan.blocks, plan.updates.dtype);
  const Levels levels(dispatch, plan, level_number, blocks);
  const Parameter level = dispatch.count(level_number);

  dispatch.run(dispatch.groups_for(sites), [&] {
    levels.at_own_site([&](const Site& site) {
      const Value first = site.position * block_length(level);
      when(levels.has_target(first + block_length(level) - 1, levels.target(first)), [&] {
        const Variable total(constant(register_type(blocks.dtype()), 0));
        for_range(0, kFanOut, 1, [&](Value i) {
          const Value next =
              levels.load(level - 1, {site.outer, site.position * kFanOut + i, site.element});
          total = select(i == 0, next, levels.combined(total, next));
        });
        blocks.store(levels.block_place(level, site), total);
      });
    });
  });
}

// `start`, combined with the whole run that begins at `site`.
Value fold_run(const Levels& levels, Value top_level, const Site& site, Value start) {
  const Value target = levels.target(site.position);
  const Variable total(start);
  const Variable position(site.position);
  loop([&] {
    const Variable level(0);
    loop([&] {
      const Value last = block_length(level + 1) - 1;
      break_unless(level < top_level && (position & last) == 0);
      break_unless(levels.has_target(position + last, target));
      level = level + 1;
    });
    const Site block = {site.outer, position >> level * kFanOutBits, site.element};
    total = levels.combined(total, levels.load(level, block));
    position = position + block_length(level);
    break_unless(levels.has_target(position, target));
  });
  return total;
}

bool apply_runs(Runtime& runtime, const Plan& plan, const Argument& base, Buffer& output) {
  Dispatch dispatch(runtime, "scatter");
  const Levels levels(dispatch, plan, 0, dispatch.input(*plan.blocks, base.dtype));
  const Elements out = dispatch.output(output, base.dtype, base.layout.offset);
  const Parameter extent = dispatch.count(plan.extent);
  const Parameter slab = dispatch.count(plan.slab);
  const Parameter top_level = dispatch.count(plan.top_level());

  return dispatch.run(dispatch.groups_for(plan.sites(0)), [&] {
    levels.at_own_site([&](const Site& site) {
      const Value target = levels.target(site.position);
      const Value place = (site.outer * extent + target) * slab + site.element;
      if (plan.combine == Combine::kSet) {
        when(!levels.has_target(site.position + 1, target),
             [&] { out.store(place, levels.update(site)); });
      } else {
        when(!levels.has_target(site.position - 1, target),
             [&] { out.store(place, fold_run(levels, top_level, site, out.load(place))); });
      }
    });
  });
}

}  // namespace

void run(const Scatter& scatter, Runtime& runtime, const Pass& pass, Buffers buffers,
         Buffer& output) {
  const DType dtype = pass.output().dtype;
  if (scatter.combine == Combine::kAdd && is_integer(dtype) && dtype.itemsize() >= 4) {
    return tally(scatter.axis, runtime, pass, buffers, output);
  }
  const Plan plan(scatter, runtime, pass, buffers);
  for (int level = 1; level <= plan.top_level(); ++level) {
    fold_blocks(runtime, plan, level, plan.sites(level));
  }
  if (apply_runs(runtime, plan, pass.output(), output) && scatter.combine != Combine::kSet) {
    fold_blocks(runtime, plan, 1, /*sites=*/0);
  }
}

}  // namespace weft::detail::gpu
