#include "weft/array/cpu/passes/strip_map.h"

#include <algorithm>
#include <optional>

#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/runtime/thread_pool.h"

namespace weft::detail::cpu {
namespace {

using Kind = Link::Kind;
using Place = Link::Place;

// The most places in memory for each element of an array with gaps.
constexpr int64_t kMostSpread = 2;
// A tile needs no blocks, so only the sharing among threads limits it.
constexpr int64_t kTileLength = 16 * kBlock;

std::optional<Kind> kind_of(ScalarOp op) {
  switch (op) {
    case ScalarOp::kAdd:
      return Kind::kAdd;
    case ScalarOp::kSubtract:
      return Kind::kSubtract;
    case ScalarOp::kMultiply:
      return Kind::kMultiply;
    case ScalarOp::kDivide:
      return Kind::kDivide;
    default:
      return std::nullopt;
  }
}

// The link for the same op with its second operand in registers.
std::optional<Kind> mirrored(Kind kind) {
  if (kind == Kind::kSubtract) return Kind::kSubtractFrom;
  if (kind == Kind::kAdd || kind == Kind::kMultiply) return kind;
  return std::nullopt;
}

bool lies_in_long_rows(const Locator& locator) {
  return locator.run_length() > kShortRun &&
         (locator.run_stride() == 0 || locator.run_stride() == 1);
}

bool is_number(const Source& source) {
  return source.locator().is_one_run() && source.locator().run_stride() == 0;
}

// The first of the arrays, if all have the same gaps, and those are at most half of them.
const Locator* find_common_gaps(std::span<const Source> sources) {
  const Locator* first = nullptr;
  int arrays = 0;
  for (const Source& source : sources) {
    if (is_number(source)) continue;
    const Layout& runs = source.locator().runs();
    if (arrays++ == 0) first = &source.locator();
    if (runs.shape != first->runs().shape || runs.strides != first->runs().strides) return nullptr;
  }
  if (first == nullptr || first->run_stride() < 1 || first->run_stride() > kMostSpread)
    return nullptr;
  if (arrays <= first->run_stride()) return nullptr;  // Packing each is then no more work.
  if (first->is_one_run() || first->run_length() > kShortRun) return first;
  const int64_t row_stride = first->runs().strides[first->runs().strides.size() - 2];
  return row_stride > 0 && row_stride <= kMostSpread * first->run_length() ? first : nullptr;
}

}  // namespace

// One thread's operands for the loop.
class StripMap::Strips {
 public:
  Strips(const StripMap& map, const BoundProgram& program, const Links& links)
      : steps_(map.steps_),
        sources_(program.sources()),
        links_(links),
        loop_(find_strip_loop(map.dtype_)),
        room_(map.steps_.size(), kStripVectors * kLongestVector),
        values_(map.steps_.size() + map.results_.size(), Values()) {}

  // `read(source)` says where each has its `count` elements, and `output(number)` where each goes.
  template <class Read, class Output>
  void run(const Read& read, const Output& output, int64_t count, bool streams) {
    const Source* source = sources_.data();
    const int steps = static_cast<int>(steps_.size());
    for (int i = 0; i < steps; ++i) {
      values_[i] = steps_[i].kind == Kind::kLoad ? read(*source++) : Values{room_.block(i), false};
    }
    for (int i = steps; i < values_.size(); ++i) values_[i] = {output(i - steps), false};
    loop_(links_, values_.data(), count, streams);
  }

 private:
  std::span<const Step> steps_;
  std::span<const Source> sources_;
  const Links& links_;
  StripLoop loop_;
  Scratch room_;
  SmallVector<Values, 24> values_;
};

StripMap::StripMap(const Pass& pass)
    : dtype_(pass.output().dtype), size_(element_count(pass.domain)), results_(pass.results) {
  const auto suits = [&](const Instruction& instruction) {
    return instruction.dtype == dtype_ &&
           (instruction.has_argument() || kind_of(instruction.map.op));
  };
  if (find_strip_loop(dtype_) == nullptr || !std::ranges::all_of(pass.program, suits)) return;
  for (const Instruction& instruction : pass.program) {
    const auto& operands = instruction.operands;
    steps_.push_back({kind_of(instruction.map.op).value_or(Kind::kLoad),
                      {static_cast<int16_t>(operands[0]), static_cast<int16_t>(operands[1])}});
  }
}

// Values have their steps' numbers, and the outputs have the next ones.
StripMap::Links StripMap::link_up(const BoundProgram& program, Place results) const {
  SmallVector<Place, 24> places;
  for (int source = 0; const Step& step : steps_) {
    places.push_back(step.kind != Kind::kLoad   ? Place::kStrip
                     : program.is_far(source++) ? Place::kFar
                                                : Place::kNear);
  }
  Links links;
  SmallVector<bool, 24> is_read(steps_.size(), false);
  const auto read = [&](Kind kind, int value) {
    links.push_back({kind, places[value], value});
    is_read[value] = true;
    if (places[value] == Place::kFar) places[value] = Place::kNear;
  };
  int held = -1;
  for (int value = 0; value < steps_.size(); ++value) {
    const auto& [kind, operands] = steps_[value];
    if (kind != Kind::kLoad) {
      if (const auto mirror = mirrored(kind); mirror && operands[1] == held) {
        read(*mirror, operands[0]);
      } else {
        if (operands[0] != held) read(Kind::kLoad, operands[0]);
        read(kind, operands[1]);
      }
      links.push_back({Kind::kStore, Place::kStrip, held = value});
    }
    for (int i = 0; i < results_.size(); ++i) {
      if (results_[i] != value) continue;
      if (value != held) read(Kind::kLoad, held = value);
      links.push_back({Kind::kStore, results, steps_.size() + i});
    }
  }
  const auto unread = std::ranges::remove_if(links, [&](const Link& link) {
    return link.kind == Kind::kStore && link.place == Place::kStrip && !is_read[link.operand];
  });
  links.resize(static_cast<int>(unread.begin() - links.begin()), {});
  // What follows the last output is needed by none.
  while (links.back().operand < steps_.size()) links.pop_back();
  return links;
}

// Tiles go down the rows first, so that a row which several slices share is read from a cache.
void StripMap::run_in_place(const BoundProgram& program, const Sinks& sinks, int threads) const {
  const Links links = link_up(program, Place::kFar);
  int64_t run = program->shortest_run();
  for (const Sink& sink : sinks) run = std::min(run, sink.locator().run_length());
  const int64_t rows = size_ / run;
  parallel_for(threads, rows * ceil_divide(run, kTileLength), [&](int64_t begin, int64_t end, int) {
    Strips strips(*this, program, links);
    for (int64_t i = begin; i < end; ++i) {
      const int64_t column = i / rows * kTileLength;
      const Tile tile = Tile::range(i % rows * run + column, std::min(kTileLength, run - column));
      strips.run([&](const Source& source) { return source.read_in_place(tile); },
                 [&](int output) { return sinks[output].address_of(tile); }, tile.size(),
                 sinks[0].streams());
    }
    sinks[0].finish();
  });
}

// Computing the gaps too leaves one block to pack, in place of one for each array.
void StripMap::run_across_gaps(const BoundProgram& program, const Locator& gaps, const Sink& sink,
                               int threads) const {
  const Links links = link_up(program, Place::kNear);
  const int64_t itemsize = dtype_.itemsize();
  const PackLoop pack = find_pack_loop(itemsize);
  const Tiling tiling = Tiling::along_runs(size_, gaps.run_length());
  parallel_for(threads, tiling.count(), [&](int64_t begin, int64_t end, int) {
    Strips strips(*this, program, links);
    const Scratch blocks(2, kMostSpread * tiling.capacity() * itemsize);
    tiling.for_each(begin, end, [&](const Tile& tile) {
      std::byte* const destination = sink.in_place(tile);
      std::byte* next = destination != nullptr ? destination : blocks.block(1);
      PrefetchStream(reinterpret_cast<uintptr_t>(next), tile.size() * itemsize, 1, 0).fetch(kBlock);
      gaps.for_each_patch(tile, [&](int64_t place, const Patch& patch) {
        const auto read = [&](const Source& source) {
          const int64_t distance = is_number(source) ? 0 : place - gaps.runs().offset;
          return Values{source.address_of(source.locator().runs().offset + distance),
                        is_number(source)};
        };
        const int64_t last =
            (patch.rows - 1) * patch.row_stride + (patch.columns - 1) * patch.column_stride;
        strips.run(read, [&](int) { return blocks.block(0); }, last + 1, /*streams=*/false);
        pack(patch, blocks.block(0), next);
        next += patch.rows * patch.columns * itemsize;
      });
      if (destination == nullptr) sink.write(tile, blocks.block(1), {});
    });
    sink.finish();
  });
}

bool StripMap::try_run(const BoundProgram& program, const Sinks& sinks, int threads) const {
  if (steps_.empty()) return false;
  const auto has_dense_rows = [](const Sink& sink) {
    return sink.locator().run_stride() == 1 && lies_in_long_rows(sink.locator());
  };
  if (std::ranges::all_of(sinks, has_dense_rows) &&
      std::ranges::all_of(program.sources(), lies_in_long_rows, &Source::locator)) {
    run_in_place(program, sinks, threads);
    return true;
  }
  const Locator* gaps = sinks.size() == 1 ? find_common_gaps(program.sources()) : nullptr;
  if (gaps != nullptr) run_across_gaps(program, *gaps, sinks[0], threads);
  return gaps != nullptr;
}

}  // namespace weft::detail::cpu
