// The points of the index are sorted stably by their target, the slab that they pick. Those with
// one target then form a run, in index order, and the run is applied as whole rows: one thread to
// each quad of the slab. So nothing races, floats are added in the same order every time, and the
// base is touched only where it is picked.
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
struct SortedUpdates {
  SortedUpdates(const Scatter& scatter, CommandList& list, const Pass& pass);

  int top_level() const { return static_cast<int>(level_starts.size()) - 1; }
  int64_t positions(int level) const { return points >> (level * kFanOutBits); }
  int64_t sites(int level) const { return outer * positions(level) * ceil_divide(slab, width); }

  Combine combine;
  const Argument& updates;
  int updates_buffer;
  int64_t outer;
  int64_t points;
  int64_t extent;
  int64_t slab;
  int width;       // The elements of a slab that a thread takes,
  int64_t stride;  // which are this far apart in the updates.
  int targets;     // Ascending.
  int order;       // The point that each of those came from.
  // The blocks above level 0, as (block, outer, slab), and where those of each level start.
  int blocks;
  std::vector<int64_t> level_starts = {0};
};

SortedUpdates::SortedUpdates(const Scatter& scatter, CommandList& list, const Pass& pass)
    : combine(scatter.combine),
      updates(pass.arguments[0]),
      updates_buffer(pass.reads[0]),
      points(element_count(pass.domain)),
      targets(list.temporary(points * uint32.itemsize())),
      order(list.temporary(points * uint32.itemsize())) {
  const Shape& base = pass.output().layout.shape;
  const int end = scatter.axis + pass.results.size();
  const Shape indexed = sub_shape(base, scatter.axis, end);
  outer = element_count(sub_shape(base, 0, scatter.axis));
  extent = element_count(indexed);
  slab = element_count(sub_shape(base, end, base.size()));
  const Layout& given = updates.layout;
  const int rank = given.shape.size();
  const Layout row = given.axes(rank - (base.size() - end), rank).collapsed();
  width = row.shape.size() == 1 && slab > 1 ? list.capabilities().step : 1;
  stride = row.strides.back();

  const int unsorted = list.temporary(points * uint32.itemsize());
  Dispatch dispatch(list, "scatter_targets");
  const Picks picks(dispatch, pass, Layout(indexed), 0);
  generate(dispatch, unsorted, uint32, points, [&](Value point) { return picks[point]; });
  const Argument all = {uint32, Layout({points})};
  sort_with_positions(list, plain_pass(Sort{}, {unsorted, all}, {targets, all}), order, extent);

  int64_t total = 0;
  while (combine != Combine::kSet && positions(top_level() + 1) >= kFewestBlocks) {
    level_starts.push_back(total);
    total += positions(top_level());
  }
  blocks = list.temporary(std::max<int64_t>(total * outer * slab, 1) * updates.dtype.itemsize());
}

// Neighbouring elements of the slab, in one outer place, at one position of a level.
struct Site {
  Site at(Value other) const { return {outer, other, element, count}; }

  Value outer;
  Value position;
  Value element;
  Value count;
};

// A SortedUpdates, declared to a dispatch that has a thread for each Site of one level.
class Levels {
 public:
  Levels(Dispatch& dispatch, const SortedUpdates& sorted, int level, Elements blocks)
      : dispatch_(dispatch),
        combine_(dispatch.option(sorted.combine)),
        lanes_(dispatch.capabilities().step),
        blocks_(blocks),
        updates_(dispatch.input(sorted.updates_buffer, sorted.updates.dtype,
                                sorted.updates.layout.offset)),
        targets_(dispatch.input(sorted.targets, uint32)),
        order_(dispatch.input(sorted.order, uint32)),
        walk_(dispatch, sorted.updates.layout.shape, {sorted.updates.layout}),
        level_starts_(dispatch.table(sorted.level_starts)),
        outer_(dispatch.count(sorted.outer)),
        points_(dispatch.count(sorted.points)),
        slab_(dispatch.count(sorted.slab)),
        width_(dispatch.count(sorted.width)),
        stride_(dispatch.word(sorted.stride)),
        positions_(dispatch.count(sorted.positions(level))),
        sites_(dispatch.count(sorted.sites(level))) {}

  void at_own_site(const std::function<void(const Site&)>& body) const {
    const Value worker = dispatch_.worker();
    when(worker < sites_, [&] {
      const Value steps = (slab_ + (width_ - 1)) / width_;
      const Value row = worker / steps;
      const Value element = (worker - row * steps) * width_;
      body({row / positions_, row % positions_, element,
            count_up_to(lanes_, lesser(width_, slab_ - element))});
    });
  }

  Value target(Value position) const { return targets_.load(position); }

  // For any position of level 0, even one out of range.
  Value has_target(Value position, Value wanted) const {
    return position < points_ && target(lesser(position, points_ - 1)) == wanted;
  }

  Quad update(const Site& site) const {
    const Value row = site.outer * points_ + order_.load(site.position);
    return updates_.load_quad(walk_[row * slab_ + site.element][0], stride_, site.count);
  }

  Value block_place(Value level, const Site& site) const {
    return ((level_starts_[level] + site.position) * outer_ + site.outer) * slab_ + site.element;
  }

  Quad load(Value level, const Site& site) const {
    const QuadVariable found(register_type(updates_.dtype()));
    when(
        level == 0, [&] { found.set(update(site)); },
        [&] { found.set(blocks_.load_quad(block_place(level, site), 1, site.count)); });
    return found.get();
  }

  Quad combined(Quad a, const Quad& b) const {
    for (int i = 0; i < lanes_; ++i) a[i] = combine(combine_, updates_.dtype(), a[i], b[i]);
    return a;
  }

 private:
  const Dispatch& dispatch_;
  Combine combine_;
  int lanes_;  // The most that the width can be.
  Elements blocks_;
  Elements updates_;
  Elements targets_;
  Elements order_;
  Walk walk_;
  Table level_starts_;
  Parameter outer_;
  Parameter points_;
  Parameter slab_;
  Parameter width_;
  Parameter stride_;
  Parameter positions_;
  Parameter sites_;
};

// In positions of level 0.
Value block_length(Value level) { return Value(1) << level * kFanOutBits; }

void fold_blocks(CommandList& list, const SortedUpdates& sorted, int level_number, int64_t sites) {
  Dispatch dispatch(list, "scatter_blocks");
  const Elements blocks = dispatch.output(sorted.blocks, sorted.updates.dtype);
  const Levels levels(dispatch, sorted, level_number, blocks);
  const Parameter level = dispatch.count(level_number);

  dispatch.run(dispatch.groups_for(sites), [&] {
    levels.at_own_site([&](const Site& site) {
      const Value first = site.position * block_length(level);
      when(levels.has_target(first + block_length(level) - 1, levels.target(first)), [&] {
        const QuadVariable total(register_type(blocks.dtype()));
        for_range(0, kFanOut, 1, [&](Value i) {
          const Quad next = levels.load(level - 1, site.at(site.position * kFanOut + i));
          when(
              i == 0, [&] { total.set(next); },
              [&] { total.set(levels.combined(total.get(), next)); });
        });
        blocks.store_quad(levels.block_place(level, site), 1, site.count, total.get());
      });
    });
  });
}

// `start`, combined with the whole run that begins at `site`.
Quad fold_run(const Levels& levels, Value top_level, const Site& site, const Quad& start) {
  const Value target = levels.target(site.position);
  const QuadVariable total(start);
  const Variable position(site.position);
  loop([&] {
    const Variable level(0);
    loop([&] {
      const Value last = block_length(level + 1) - 1;
      break_unless(level < top_level && (position & last) == 0);
      break_unless(levels.has_target(position + last, target));
      level = level + 1;
    });
    const Quad block = levels.load(level, site.at(position >> level * kFanOutBits));
    total.set(levels.combined(total.get(), block));
    position = position + block_length(level);
    break_unless(levels.has_target(position, target));
  });
  return total.get();
}

bool apply_runs(CommandList& list, const SortedUpdates& sorted, const Argument& base, int output) {
  Dispatch dispatch(list, "scatter");
  const Levels levels(dispatch, sorted, 0, dispatch.input(sorted.blocks, base.dtype));
  const Elements out = dispatch.output(output, base.dtype, base.layout.offset);
  const Parameter extent = dispatch.count(sorted.extent);
  const Parameter slab = dispatch.count(sorted.slab);
  const Parameter top_level = dispatch.count(sorted.top_level());

  return dispatch.run(dispatch.groups_for(sorted.sites(0)), [&] {
    levels.at_own_site([&](const Site& site) {
      const Value target = levels.target(site.position);
      const Value place = (site.outer * extent + target) * slab + site.element;
      if (sorted.combine == Combine::kSet) {
        when(!levels.has_target(site.position + 1, target),
             [&] { out.store_quad(place, 1, site.count, levels.update(site)); });
      } else {
        when(!levels.has_target(site.position - 1, target), [&] {
          const Quad start = out.load_quad(place, 1, site.count);
          out.store_quad(place, 1, site.count, fold_run(levels, top_level, site, start));
        });
      }
    });
  });
}

}  // namespace

void add(const Scatter& scatter, CommandList& list, const Pass& pass) {
  const DType dtype = pass.output().dtype;
  if (scatter.combine == Combine::kAdd && is_integer(dtype) && dtype.itemsize() >= 4) {
    return tally(scatter.axis, list, pass);
  }
  const SortedUpdates sorted(scatter, list, pass);
  for (int level = 1; level <= sorted.top_level(); ++level) {
    fold_blocks(list, sorted, level, sorted.sites(level));
  }
  if (apply_runs(list, sorted, pass.output(), pass.writes[0]) && scatter.combine != Combine::kSet) {
    fold_blocks(list, sorted, 1, /*sites=*/0);
  }
}

}  // namespace weft::detail::gpu
