#include "weft/array/cpu/strip_map.h"

#include <algorithm>
#include <optional>

#include "weft/array/cpu/loops/strips.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/scratch.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {
namespace {

using Kind = Link::Kind;
using Place = Link::Place;
using Links = SmallVector<Link, 24>;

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

// Values have their instructions' numbers, and the output has the next.
Links link_up(const Kernel& kernel, const Program& program, Place result) {
  const auto& instructions = kernel.program;
  SmallVector<Place, 24> places;
  for (int source = 0; const Instruction& instruction : instructions) {
    places.push_back(instruction.kind == Instruction::Kind::kMap ? Place::kStrip
                     : program.is_far(source++)                  ? Place::kFar
                                                                 : Place::kNear);
  }
  Links links;
  SmallVector<bool, 24> is_read(instructions.size(), false);
  const auto read = [&](Kind kind, int value) {
    links.push_back({kind, places[value], value});
    is_read[value] = true;
    if (places[value] == Place::kFar) places[value] = Place::kNear;
  };
  int held = -1;
  for (int value = 0; value < instructions.size(); ++value) {
    const auto& [instruction_kind, dtype, operands, map] = instructions[value];
    if (instruction_kind != Instruction::Kind::kMap) continue;
    const Kind kind = *kind_of(map.op);
    if (const auto mirror = mirrored(kind); mirror && operands[1] == held) {
      read(*mirror, operands[0]);
    } else {
      if (operands[0] != held) read(Kind::kLoad, operands[0]);
      read(kind, operands[1]);
    }
    links.push_back({Kind::kStore, Place::kStrip, held = value});
  }
  if (kernel.results[0] != held) read(Kind::kLoad, kernel.results[0]);
  const auto unread = std::ranges::remove_if(
      links, [&](const Link& link) { return link.kind == Kind::kStore && !is_read[link.operand]; });
  links.resize(static_cast<int>(unread.begin() - links.begin()), {});
  links.push_back({Kind::kStore, result, instructions.size()});
  return links;
}

bool suits_strips(const Kernel& kernel) {
  return std::ranges::all_of(kernel.program, [&](const Instruction& instruction) {
    return instruction.dtype == kernel.output.dtype &&
           (instruction.kind != Instruction::Kind::kMap || kind_of(instruction.map.op));
  });
}

// One thread's operands for the loop.
class Strips {
 public:
  Strips(const Kernel& kernel, const Program& program, const Links& links)
      : kernel_(kernel),
        sources_(program.sources()),
        links_(links),
        loop_(find_strip_loop(kernel.output.dtype)),
        room_(kernel.program.size(), kStripVectors * kLongestVector),
        values_(kernel.program.size() + 1, Values()) {}

  // `read(source)` says where each has its `count` elements.
  template <class Read>
  void run(const Read& read, std::byte* result, int64_t count, bool streams) {
    const Source* source = sources_.data();
    for (int i = 0; i < kernel_.program.size(); ++i) {
      const bool computes = kernel_.program[i].kind == Instruction::Kind::kMap;
      values_[i] = computes ? Values{room_.block(i), false} : read(*source++);
    }
    values_.back() = {result, false};
    loop_(links_, values_.data(), count, streams);
  }

 private:
  const Kernel& kernel_;
  std::span<const Source> sources_;
  const Links& links_;
  StripLoop loop_;
  Scratch room_;
  SmallVector<Values, 24> values_;
};

bool lies_in_long_rows(const Locator& locator) {
  return locator.run_length() > kShortRun &&
         (locator.run_stride() == 0 || locator.run_stride() == 1);
}

// Tiles go down the rows first, so that a row which several slices share is read from a cache.
void run_in_place(const Kernel& kernel, const Program& program, const Sink& sink, int threads) {
  const Links links = link_up(kernel, program, Place::kFar);
  const int64_t run = std::min(program.shortest_run(), sink.locator().run_length());
  const int64_t rows = element_count(kernel.domain) / run;
  parallel_for(threads, rows * ceil_divide(run, kTileLength), [&](int64_t begin, int64_t end, int) {
    Strips strips(kernel, program, links);
    for (int64_t i = begin; i < end; ++i) {
      const int64_t column = i / rows * kTileLength;
      const Tile tile = Tile::range(i % rows * run + column, std::min(kTileLength, run - column));
      strips.run([&](const Source& source) { return source.read_in_place(tile); },
                 sink.address_of(tile), tile.size(), sink.streams());
    }
    sink.finish();
  });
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

// Computing the gaps too leaves one block to pack, in place of one for each array.
void run_across_gaps(const Kernel& kernel, const Program& program, const Locator& gaps,
                     const Sink& sink, int threads) {
  const Links links = link_up(kernel, program, Place::kNear);
  const int64_t itemsize = kernel.output.dtype.itemsize();
  const PackLoop pack = find_pack_loop(itemsize);
  const Tiling tiling = Tiling::along_runs(element_count(kernel.domain), gaps.run_length());
  parallel_for(threads, tiling.count(), [&](int64_t begin, int64_t end, int) {
    Strips strips(kernel, program, links);
    const Scratch blocks(2, kMostSpread * tiling.capacity() * itemsize);
    tiling.for_each(begin, end, [&](const Tile& tile) {
      std::byte* const destination = sink.in_place(tile);
      std::byte* next = destination != nullptr ? destination : blocks.block(1);
      Lookahead(reinterpret_cast<uintptr_t>(next), tile.size() * itemsize, 1, 0).fetch(kBlock);
      gaps.for_each_patch(tile, [&](int64_t place, const Patch& patch) {
        const auto read = [&](const Source& source) {
          const int64_t distance = is_number(source) ? 0 : place - gaps.runs().offset;
          return Values{source.address_of(source.locator().runs().offset + distance),
                        is_number(source)};
        };
        const int64_t last =
            (patch.rows - 1) * patch.row_stride + (patch.columns - 1) * patch.column_stride;
        strips.run(read, blocks.block(0), last + 1, /*streams=*/false);
        pack(patch, blocks.block(0), next);
        next += patch.rows * patch.columns * itemsize;
      });
      if (destination == nullptr) sink.write(tile, blocks.block(1), {});
    });
    sink.finish();
  });
}

}  // namespace

bool try_in_strips(const Kernel& kernel, const Program& program, const Sink& sink) {
  if (!program.reads_far() || find_strip_loop(kernel.output.dtype) == nullptr ||
      !suits_strips(kernel)) {
    return false;
  }
  const int threads = threads_for(element_count(kernel.domain) * program.cost());
  if (sink.locator().run_stride() == 1 && lies_in_long_rows(sink.locator()) &&
      std::ranges::all_of(program.sources(), lies_in_long_rows, &Source::locator)) {
    run_in_place(kernel, program, sink, threads);
    return true;
  }
  const Locator* gaps = find_common_gaps(program.sources());
  if (gaps != nullptr) run_across_gaps(kernel, program, *gaps, sink, threads);
  return gaps != nullptr;
}

}  // namespace weft::detail::cpu
