// A thread takes a quad of four neighbours along the axis. A group takes a tile of quads: a few
// columns across the inner axes, by as many rows as its threads allow. It works down one chunk of
// tiles, in which one series may end and the next begin.
//
// If the series are too few to fill the device, they are cut into pieces. A first pass then finds
// the total of each piece, those are scanned, and a second pass starts each piece from there.

#include <algorithm>

#include "weft/gpu/kernels/chunks.h"
#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/monoid.h"
#include "weft/gpu/kernels/shared_array.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

constexpr int64_t kCoalescedColumns = 64;
constexpr int64_t kEnoughGroups = 512;   // To keep a large card's memory busy.
constexpr int64_t kPlentyGroups = 4096;  // So that it hardly matters when the last ones end.
constexpr int64_t kFewTiles = 8;         // Take less time than two more dispatches.
constexpr int64_t kMostTiles = 128;      // For one group.

struct Tiling {
  Tiling(const Shape& domain, int axis, int threads)
      : outer(element_count(sub_shape(domain, 0, axis))),
        length(domain[axis]),
        inner(element_count(sub_shape(domain, axis + 1, domain.size()))),
        quads(ceil_divide(length, kQuad)),
        columns(std::min(inner, std::max(kCoalescedColumns, threads / (outer * quads)))),
        rows(threads / columns),
        strips(ceil_divide(inner, columns)),
        chunking(outer, quads, chunk_capacity()) {}

  int64_t chunk_capacity() const {
    const int64_t all_tiles = ceil_divide(outer * quads, rows) * strips;
    const int64_t share = rows * std::clamp<int64_t>(all_tiles / kPlentyGroups, 2, kMostTiles);
    const int64_t longest_whole = rows * (outer * strips < kEnoughGroups ? kFewTiles : kMostTiles);
    return quads <= longest_whole ? std::max(share, quads) : share;
  }

  int64_t outer;
  int64_t length;
  int64_t inner;
  int64_t quads;    // In a series.
  int64_t columns;  // Of a tile.
  int64_t rows;
  int64_t strips;  // Tiles across the inner axes.
  Chunking chunking;
};

// The operand, read along the axis.
class Series {
 public:
  Series(Dispatch& dispatch, const Pass& pass, int axis)
      : program_(dispatch, pass), starts_(walk_across(dispatch, pass.domain, axis)) {
    for (const Layout& layout : program_.layouts()) {
      strides_.push_back(dispatch.word(layout.strides[axis]));
    }
  }

  // The `count` elements of series `number` from `position` on.
  Quad load(Value number, Value position, Value count) const {
    QuadWalk::Step step = {position, count, starts_[number], {}};
    for (int i = 0; i < strides_.size(); ++i) {
      step.strides.push_back(strides_[i]);
      step.places[i] = step.places[i] + position * strides_[i];
    }
    return program_.quads(step)[0];
  }

 private:
  Walk walk_across(Dispatch& dispatch, Shape shape, int axis) const {
    Layouts layouts = program_.layouts();
    shape[axis] = 1;
    for (Layout& layout : layouts) layout.shape = shape;
    return {dispatch, shape, layouts};
  }

  Program program_;
  Walk starts_;
  SmallVector<Parameter, 4> strides_;
};

// Both passes are one shader. The first writes the totals, which have the shape of the operand with
// an element for each piece. Only the second reads `running_totals`.
enum class Writes : uint8_t { kTotals, kElements };

bool add_pass(Writes writes, const Scan& scan, const Tiling& tiling, CommandList& list,
              const Pass& pass, int running_totals, int output, int64_t groups) {
  Dispatch dispatch(list, "scan");
  const Reduction reduction = dispatch.option(scan.reduction);
  const DType dtype = pass.output().dtype;
  const Series series(dispatch, pass, scan.axis);
  const Elements before = dispatch.input(running_totals, dtype);
  const Elements out = dispatch.output(output, dtype);
  const Chunks chunks(dispatch, tiling.chunking);
  const Parameter writes_elements = dispatch.word(writes == Writes::kElements ? 1 : 0);
  const Parameter length = dispatch.count(tiling.length);
  const Parameter inner = dispatch.count(tiling.inner);
  const Parameter quads = dispatch.count(tiling.quads);
  const Parameter columns = dispatch.count(tiling.columns);
  const Parameter rows = dispatch.count(tiling.rows);
  const Parameter strips = dispatch.count(tiling.strips);
  Dispatch::check_count(element_count(pass.domain));

  return dispatch.run(groups, [&] {
    const Type type = register_type(dtype);
    // No identity is needed, so a sum keeps a negative zero.
    const auto after = [&](Value has_earlier, Value earlier, Value x) {
      return select(has_earlier, combine(reduction, dtype, earlier, x), x);
    };
    const Value number = group() / strips;
    const Chunk chunk = chunks[number];
    const Value row = thread() / columns;
    const Value wanted_column = group() % strips * columns + thread() % columns;
    const Value column = lesser(wanted_column, inner - 1);
    const Value in_tile = wanted_column < inner && row < rows;

    // The total of the earlier pieces joins each result last. In the carry it would swallow small
    // terms one by one.
    const Variable start(constant(type, 0));
    const Value resumes = writes_elements != 0 && chunk.piece != 0;
    when(resumes, [&] { start = before.load((number - 1) * inner + column); });
    const Variable carry(constant(type, 0));

    // Two halves take turns, so that one barrier separates each write from the reads around it.
    const SharedArray shared(type, 2 * dispatch.threads());
    const Variable slot(thread());
    const auto publish = [&](Value x) {
      slot = slot ^ dispatch.threads();
      shared.set(slot, x);
      barrier();
    };

    for_range(0, chunk.count, rows, [&](Value done) {
      // Spare threads repeat the last quad, and nothing reads what they find.
      const Value index = chunk.first + lesser(done + row, chunk.count - 1);
      const Value outer = index / quads;
      const Value earlier_quads = index - outer * quads;
      const Value position = earlier_quads * kQuad;
      const Value count = lesser(length - position, kQuad);
      Quad quad = series.load(outer * inner + column, position, count);

      for (int i = 1; i < kQuad; ++i) quad[i] = after(true, quad[i - 1], quad[i]);
      const Value continues = row == 0 && earlier_quads != 0 && done != 0;
      for (int i = 0; i < kQuad; ++i) quad[i] = after(continues, carry, quad[i]);

      // Distances are in threads. `reach` is that to the first quad of this series in the tile.
      const Value reach = lesser(row, earlier_quads) * columns;
      const auto above = [&](Value distance) { return shared[slot - lesser(distance, reach)]; };
      const Variable total(quad.back());
      const Variable distance(columns);
      loop([&] {
        publish(total);
        break_unless(distance < lesser(rows, quads) * columns);
        total = after(distance <= reach, above(distance), total);
        distance = distance * 2;
      });
      carry = shared[slot + (rows - 1 - row) * columns];

      when(in_tile && done + row < chunk.count && writes_elements != 0, [&] {
        const Value earlier = above(columns);
        Quad results;
        for (int i = 0; i < kQuad; ++i)
          results[i] = after(resumes, start, after(reach != 0, earlier, quad[i]));
        out.store_quad((outer * length + position) * inner + column, inner, count, results);
      });
    });
    // Only the last piece of a series can end within a tile, and its total leads to nothing.
    when(in_tile && row == 0 && writes_elements == 0,
         [&] { out.store(number * inner + column, carry); });
  });
}

}  // namespace

void scan(CommandList& list, const Pass& pass, Intent intent) {
  const Scan& scan = std::get<Scan>(pass.primitive);
  const Tiling tiling(pass.domain, scan.axis, list.capabilities().threads);
  const int64_t groups = intent == Intent::kRun ? tiling.chunking.count() * tiling.strips : 0;
  const bool is_cut = tiling.chunking.pieces > 1;

  const DType dtype = pass.output().dtype;
  const Shape shape =
      is_cut ? Shape{tiling.outer, tiling.chunking.pieces, tiling.inner} : Shape{1, 1, 1};
  const int totals = list.temporary(element_count(shape) * dtype.itemsize());
  const int running = list.temporary(element_count(shape) * dtype.itemsize());
  const Scan of_totals = {scan.reduction, 1};
  const Argument all = {dtype, Layout(shape)};
  const Pass middle = plain_pass(of_totals, {totals, all}, {running, all});

  if (is_cut) {
    add_pass(Writes::kTotals, scan, tiling, list, pass, running, totals, groups);
    gpu::scan(list, middle, intent);
  }
  if (add_pass(Writes::kElements, scan, tiling, list, pass, running, pass.writes[0], groups)) {
    add_pass(Writes::kElements, of_totals, tiling, list, middle, running, pass.writes[0],
             /*groups=*/0);
  }
}

void add(const Scan&, CommandList& list, const Pass& pass) { scan(list, pass, Intent::kRun); }

}  // namespace weft::detail::gpu
