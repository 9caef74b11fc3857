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

constexpr int64_t kShortestRun = kBlock / 4;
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
Links link_up(const Kernel& kernel, const Program& program) {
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
  links.push_back({Kind::kStore, Place::kFar, instructions.size()});
  return links;
}

bool suits_strips(const Kernel& kernel) {
  return std::ranges::all_of(kernel.program, [&](const Instruction& instruction) {
    return instruction.dtype == kernel.output.dtype &&
           (instruction.kind != Instruction::Kind::kMap || kind_of(instruction.map.op));
  });
}

}  // namespace

bool try_in_strips(const Kernel& kernel, const Program& program, const Sink& sink) {
  if (!program.reads_far()) return false;
  const StripLoop loop = find_strip_loop(kernel.output.dtype);
  const std::span<const Source> sources = program.sources();
  const auto lies_ready = [](const Source& source) {
    return source.locator().run_stride() == 0 || source.locator().run_stride() == 1;
  };
  const int64_t run = std::min(program.shortest_run(), sink.locator().run_length());
  if (loop == nullptr || run <= kShortestRun || sink.locator().run_stride() != 1 ||
      !std::ranges::all_of(sources, lies_ready) || !suits_strips(kernel)) {
    return false;
  }

  const Links links = link_up(kernel, program);
  const int64_t size = element_count(kernel.domain);
  const Tiling tiling(size, run, 1, kTileLength);
  parallel_for(
      threads_for(size * program.cost()), tiling.count(), [&](int64_t begin, int64_t end, int) {
        const Scratch strips(kernel.program.size(), kStripVectors * kLongestVector);
        SmallVector<Values, 24> values(kernel.program.size() + 1, Values());
        tiling.for_each(begin, end, [&](const Tile& tile) {
          const Source* source = sources.data();
          for (int i = 0; i < kernel.program.size(); ++i) {
            const bool computes = kernel.program[i].kind == Instruction::Kind::kMap;
            values[i] = computes ? Values{strips.block(i), false} : source++->read_in_place(tile);
          }
          values.back() = {sink.address_of(tile), false};
          loop(links, values.data(), tile.size(), sink.streams());
        });
        sink.finish();
      });
  return true;
}

}  // namespace weft::detail::cpu
