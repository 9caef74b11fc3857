#include "weft/array/cpu/passes/map.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"
#include "weft/array/schedule/boxes.h"

namespace weft::detail::cpu {
namespace {

using enum Evaluator::Prefetching;

// Of a square tile for a transpose: whole cache lines both ways, for items of any size.
constexpr int64_t kSquareSide = 64;

// Tiles follow the shortest run of any argument, so that as few as possible need copying.
Tiling choose_tiling(const Program& program, const Outputs& outputs, int64_t size) {
  if (const int64_t pitch = program.transposing_pitch(); pitch >= kSquareSide) {
    return {size, pitch, kSquareSide, kSquareSide};
  }
  int64_t run = program.shortest_run();
  for (const Strided& output : outputs) run = std::min(run, output.locator.run_length());
  return Tiling::along_runs(size, run);
}

Sinks bound_to(const Outputs& outputs, std::span<const Address> addresses) {
  Sinks sinks;
  for (int i = 0; i < outputs.size(); ++i) sinks.emplace_back(outputs[i], addresses[i]);
  return sinks;
}

Outputs outputs_of(const Pass& pass) {
  Outputs outputs;
  outputs.append(pass.outputs);
  return outputs;
}

// Computes tiles of a Map on one thread, and writes them.
class TileWriter {
 public:
  TileWriter(const BoundProgram& program, const Sinks& sinks, int64_t capacity,
             bool overwrites_source)
      : sinks_(sinks),
        direct_sinks_(sinks.size() - (overwrites_source ? 1 : 0)),
        evaluator_(program, capacity, sinks[0].streams() ? kMostlyByCaller : kBetweenSteps),
        destinations_(sinks.size(), nullptr) {}
  TileWriter(const TileWriter&) = delete;
  ~TileWriter() {
    for (const Sink& sink : sinks_) sink.finish();
  }

  void write(const Tile& tile) {
    for (int i = 0; i < direct_sinks_; ++i) destinations_[i] = sinks_[i].in_place(tile);
    evaluator_.run(tile, destinations_);
    for (int i = 0; i < sinks_.size(); ++i) {
      if (destinations_[i] != nullptr) continue;
      sinks_[i].write(tile, evaluator_.result(i), evaluator_.unfetched());
    }
  }

 private:
  const Sinks& sinks_;
  int direct_sinks_;  // Those that results may be computed in.
  Evaluator evaluator_;
  SmallVector<std::byte*, 8> destinations_;
};

// A Map for each box.
class BoxedMap {
 public:
  explicit BoxedMap(Pass pass) {
    // A box keeps only some of the arguments, and these numbers say which.
    for (int i = 0; i < pass.reads.size(); ++i) {
      if (pass.reads[i] != kNoBuffer) pass.reads[i] = i;
    }
    for (const Pass& box : split_into_boxes(pass)) boxes_.emplace_back(PlainMap(box), box.reads);
  }

  void operator()(const Addresses& addresses) const {
    for (const auto& [map, reads] : boxes_) {
      SmallVector<Address, 16> arguments;
      for (const int read : reads) {
        arguments.push_back(read == kNoBuffer ? Address() : addresses.arguments[read]);
      }
      map({arguments, addresses.outputs});
    }
  }

 private:
  std::vector<std::pair<PlainMap, SmallVector<int, 4>>> boxes_;
};

}  // namespace

PlainMap::PlainMap(const Pass& pass, bool overwrites_source)
    : program_(pass),
      outputs_(outputs_of(pass)),
      strips_(pass),
      size_(element_count(pass.domain)),
      tiling_(choose_tiling(program_, outputs_, size_)),
      overwrites_source_(overwrites_source) {}

void PlainMap::operator()(const Addresses& addresses) const {
  const BoundProgram program(program_, addresses.arguments);
  const Sinks sinks = bound_to(outputs_, addresses.outputs);
  const int threads = threads_for(size_ * program_.cost());
  const bool suits_strips = !program.far_sources().empty() && !overwrites_source_;
  if (suits_strips && strips_.try_run(program, sinks, threads)) return;
  const auto write_tiles = [&](int64_t begin, int64_t end, int) {
    TileWriter writer(program, sinks, tiling_.capacity(), overwrites_source_);
    tiling_.for_each(begin, end, [&](const Tile& tile) { writer.write(tile); });
  };
  if (threads == 1) return write_tiles(0, tiling_.count(), 0);
  parallel_for(threads, tiling_.count(), write_tiles);
}

// The block is in a cache, and the other arrays come in pieces too short to prefetch or stream.
void PlainMap::run_on_block(const Tile& block, const Addresses& addresses) const {
  const auto in_cache = [](std::span<const Address> all) {
    SmallVector<Address, 8> near;
    for (const Address& address : all) near.push_back({address.data, 0});
    return near;
  };
  const BoundProgram program(program_, in_cache(addresses.arguments));
  const Sinks sinks = bound_to(outputs_, in_cache(addresses.outputs));
  TileWriter writer(program, sinks, kBlock, overwrites_source_);
  // Several rows that do not follow each other would have to be packed.
  const bool by_row = block.columns >= kShortRun / 2 && !block.is_range();
  const int64_t rows = by_row ? 1 : std::max<int64_t>(kBlock / block.columns, 1);
  for (int64_t row = 0; row < block.rows; row += rows) {
    for (int64_t column = 0; column < block.columns; column += kBlock) {
      writer.write({block.start + row * block.pitch + column, std::min(rows, block.rows - row),
                    std::min(kBlock, block.columns - column), block.pitch});
    }
  }
}

CompiledPass compile(const Map&, const Pass& pass) {
  if (has_cuts(pass)) return BoxedMap(pass);
  return PlainMap(pass);
}

}  // namespace weft::detail::cpu
