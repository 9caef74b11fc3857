#include "weft/array/cpu/passes/map.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"
#include "weft/array/schedule/boxes.h"

namespace weft::detail::cpu {
namespace {

// Of a square tile for a transpose: whole cache lines both ways, for items of any size.
constexpr int64_t kSquareSide = 64;
// Generated code that packs nothing has no blocks, so its tiles need only suit the threads.
constexpr int64_t kLongTile = 8 * kBlock;

// Tiles follow the shortest run of any argument, so that as few as possible need copying.
Tiling choose_tiling(const Program& program, const Outputs& outputs, int64_t size) {
  if (const int64_t pitch = program.transposing_pitch(); pitch >= kSquareSide) {
    return {size, pitch, kSquareSide, kSquareSide};
  }
  int64_t run = program.shortest_run();
  for (const Strided& output : outputs) run = std::min(run, output.locator.run_length());
  return Tiling::along_runs(size, run);
}

Sinks bound_to(const Outputs& outputs, const Addresses& addresses) {
  // What has just been read is in the cache already.
  const int64_t footprint = addresses.is_in_place() ? 0 : addresses.footprint;
  Sinks sinks;
  for (int i = 0; i < outputs.size(); ++i)
    sinks.emplace_back(outputs[i], addresses.outputs[i], footprint);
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
  TileWriter(const BoundProgram& program, const Sinks& sinks, int64_t capacity)
      : sinks_(sinks), evaluator_(program, capacity), destinations_(sinks.size(), nullptr) {
    if (!program.addresses().is_in_place()) return;
    staging_.emplace(sinks.size(), capacity * program->widest_item());
    for (int i = 0; i < sinks.size(); ++i) destinations_[i] = staging_->block(i);
  }
  TileWriter(const TileWriter&) = delete;
  ~TileWriter() {
    for (const Sink& sink : sinks_) sink.finish();
  }

  void write(const Tile& tile) {
    for (int i = 0; i < sinks_.size() && !staging_; ++i)
      destinations_[i] = sinks_[i].in_place(tile);
    evaluator_.run(tile, destinations_);
    for (int i = 0; i < sinks_.size(); ++i) {
      if (staging_ || destinations_[i] == nullptr) sinks_[i].write(tile, evaluator_.result(i));
    }
  }

 private:
  const Sinks& sinks_;
  Evaluator evaluator_;
  // Holds the results until all are computed, if they would otherwise overwrite an argument.
  std::optional<Scratch> staging_;
  SmallVector<std::byte*, 8> destinations_;
};

}  // namespace

PlainMap::PlainMap(const Pass& pass)
    : program_(pass, {}, {.writes_outputs = true}),
      outputs_(outputs_of(pass)),
      size_(element_count(pass.domain)),
      tiling_(choose_tiling(program_, outputs_, size_)) {}

void PlainMap::run(const BoundProgram& program) const {
  const int threads = threads_for(size_ * program_.cost());
  if (const TileCode* code = program.code()) {
    return run_generated_map(*code, program.addresses(), size_, threads, tiling_);
  }
  const Sinks sinks = bound_to(outputs_, program.addresses());
  const auto write_tiles = [&](int64_t begin, int64_t end, int) {
    TileWriter writer(program, sinks, tiling_.capacity());
    tiling_.for_each(begin, end, [&](const Tile& tile) { writer.write(tile); });
  };
  if (threads == 1) return write_tiles(0, tiling_.count(), 0);
  parallel_for(threads, tiling_.count(), write_tiles);
}

void PlainMap::run_on_block(const Tile& block, const BoundProgram& program) const {
  // With no footprint, since its rows are too short to stream.
  const Addresses addresses = {program.addresses().arguments, program.addresses().outputs};
  const auto for_each_tile = [&](const auto& visit) {
    // Several rows that do not follow each other would have to be packed.
    const bool has_gaps = !block.is_range() || program_.shortest_run() <= block.columns;
    const bool by_row = block.columns >= kShortRun / 2 && has_gaps;
    const int64_t rows = by_row ? 1 : std::max<int64_t>(kBlock / block.columns, 1);
    for (int64_t row = 0; row < block.rows; row += rows) {
      for (int64_t column = 0; column < block.columns; column += kBlock) {
        visit({block.start + row * block.pitch + column, std::min(rows, block.rows - row),
               std::min(kBlock, block.columns - column), block.pitch});
      }
    }
  };
  if (const TileCode* code = program.code()) {
    TileRunner runner(*code, addresses, kBlock);
    if (!code->packs()) return runner.run(block);
    return for_each_tile([&](const Tile& tile) { runner.run(tile); });
  }
  const Sinks sinks = bound_to(outputs_, addresses);
  TileWriter writer(program, sinks, kBlock);
  for_each_tile([&](const Tile& tile) { writer.write(tile); });
}

void run_generated_map(const TileCode& code, const Addresses& addresses, int64_t size, int threads,
                       const Tiling& tiling) {
  const int64_t run = code.run_length();
  const int64_t length = std::clamp(
      threads == 1 ? size : size / (8 * threads) / kShortRun * kShortRun, kShortRun, kLongTile);
  const Tiling tiles = code.packs()       ? tiling
                       : run < 2 * length ? Tiling(size, run, ceil_divide(length, run), run)
                                          : Tiling(size, run, 1, length);
  const auto run_tiles = [&](int64_t begin, int64_t end, int) {
    TileRunner runner(code, addresses, tiling.capacity());
    tiles.for_each(begin, end, [&](const Tile& tile) { runner.run(tile); });
  };
  if (threads == 1) return run_tiles(0, tiles.count(), 0);
  parallel_for(threads, tiles.count(), run_tiles);
}

std::vector<BoxedMap> split_into_maps(const Pass& pass) {
  std::vector<BoxedMap> maps;
  for (const Box& box : boxes_of(pass)) {
    const Pass part = within(pass, box);
    maps.push_back({PlainMap(part), box, part.reads});
  }
  return maps;
}

CompiledPass compile(const Map&, const Pass& pass) {
  if (!has_cuts(pass)) return PlainMap(pass);
  // A box keeps only some of the arguments, and these numbers say which.
  Pass numbered = pass;
  for (int i = 0; i < pass.reads.size(); ++i) {
    if (pass.reads[i] != kNoBuffer) numbered.reads[i] = i;
  }
  return [maps = split_into_maps(numbered)](const Addresses& addresses) {
    for (const auto& [map, box, reads] : maps) {
      SmallVector<Address, 16> arguments;
      for (const int read : reads) {
        arguments.push_back(read == kNoBuffer ? Address() : addresses.arguments[read]);
      }
      map({arguments, addresses.outputs, addresses.footprint, addresses.may_generate});
    }
  };
}

}  // namespace weft::detail::cpu
