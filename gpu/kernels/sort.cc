// A merge sort. Each group first sorts a tile in shared memory, which holds several short rows or
// a piece of a long one. Passes then merge pairs of runs until they are whole rows: a small
// dispatch finds where each tile of the result starts in its two runs, and a group merges each.

#include "weft/gpu/kernels/sort.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "weft/gpu/kernels/chunks.h"
#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/order.h"
#include "weft/gpu/kernels/sort_tile.h"

namespace weft::detail::gpu {
namespace {

// Entries for each thread. An odd number starts every thread in a different bank.
constexpr int kLargestShare = 7;

// Where the rows are between two passes.
struct Store {
  Buffer* values;
  Buffer* positions;        // Null if only the values are wanted.
  bool is_argsort = false;  // The positions are int64, not uint32, and the values are not written.
};

// What an entry is made of, and how many fit a tile.
struct Format {
  Format(const Capabilities& capabilities, DType dtype, bool has_positions)
      : dtype(dtype),
        zeros(has_positions ? Zeros::kEqual : Zeros::kNegativeFirst),
        threads(capabilities.threads),
        fields{key_type(dtype)} {
    if (has_positions) fields.push_back(Type::kU32);
    const int bytes = 4 * (fields.size() + (is_wide(fields[0]) ? 1 : 0));
    share = std::min(kLargestShare, (capabilities.shared_bytes / bytes / (threads + 4) - 1) | 1);
  }

  int capacity() const { return threads * share; }
  SortTile tile() const { return {fields, threads, share}; }
  Value key(Value element) const { return key_of(element, dtype, zeros); }

  DType dtype;
  Zeros zeros;
  int threads;
  SmallVector<Type, 2> fields;
  int share;
};

// A Store that a dispatch writes.
class Destination {
 public:
  Destination(Dispatch& dispatch, const Store& store, DType dtype)
      : values_(dispatch.output(*store.values, dtype)),
        is_argsort_(dispatch.word(store.is_argsort ? 1 : 0)),
        threads_(dispatch.threads()) {
    if (dispatch.option(store.positions != nullptr)) {
      positions_ = dispatch.output(*store.positions, uint32);
    }
  }

  void write(const SortTile& tile, const Chunk& chunk) const {
    for_range(thread(), chunk.count, threads_, [&](Value i) {
      const Entry entry = tile[i];
      const Value place = chunk.first + i;
      const Value element = element_of(entry[0], values_.dtype());
      if (!positions_) return values_.store(place, element);
      when(
          is_argsort_ != 0,
          [&] {
            positions_->store(2 * place, entry[1]);
            positions_->store(2 * place + 1, constant(Type::kU32, 0));
          },
          [&] {
            values_.store(place, element);
            positions_->store(place, entry[1]);
          });
    });
  }

 private:
  Elements values_;
  std::optional<Elements> positions_;
  Parameter is_argsort_;
  int threads_;
};

// The tiles of a merging pass, and the runs that each comes from.
class Pairs {
 public:
  Pairs(Dispatch& dispatch, const Chunking& chunking, int64_t run_length)
      : chunks(dispatch, chunking),
        length_(dispatch.count(chunking.band)),
        run_length_(dispatch.count(run_length)) {}

  Runs around(const Chunk& chunk) const {
    const Value begin = chunk.first - chunk.offset % (2 * run_length_);
    const Value rest = chunk.first - chunk.offset + length_ - begin;
    return {begin, begin + lesser(run_length_, rest), begin + lesser(2 * run_length_, rest)};
  }

  const Chunks chunks;

 private:
  Parameter length_;
  Parameter run_length_;
};

class Sorter {
 public:
  Sorter(Runtime& runtime, const Pass& pass, bool has_positions)
      : runtime_(runtime),
        pass_(pass),
        format_(runtime.capabilities(), pass.program[pass.results[0]].dtype, has_positions),
        length_(pass.domain.back()),
        chunking_(element_count(pass.domain) / length_, length_, chunk_capacity()),
        rounds_(std::bit_width(static_cast<uint64_t>(chunking_.pieces - 1))) {}

  // Room for the rows between passes, which is a single element if there are none.
  BufferRef allocate(DType dtype) const {
    return runtime_.allocate((rounds_ > 0 ? chunking_.size : 1) * dtype.itemsize());
  }

  void sort(Buffers buffers, const Store& result) const {
    const BufferRef values = allocate(format_.dtype);
    const BufferRef positions = result.positions != nullptr ? allocate(uint32) : BufferRef();
    // The passes go back and forth between the two, so as to end in the result.
    const auto store = [&](int rounds_left) -> Store {
      if (rounds_left % 2 == 1) return {values.get(), positions.get()};
      return {result.values, result.positions, result.is_argsort && rounds_left == 0};
    };
    const bool compiled = sort_tiles(buffers, store(rounds_));
    for (int round = 0; round < rounds_; ++round) {
      merge(chunking_.capacity << round, store(rounds_ - round), store(rounds_ - round - 1),
            chunking_.count());
    }
    if (compiled) merge(chunking_.capacity, store(1), store(0), /*tiles=*/0);
  }

 private:
  // A short row takes the whole shares of some threads.
  int64_t chunk_capacity() const {
    if (length_ > format_.capacity()) return format_.capacity();
    return format_.threads / ceil_divide(length_, format_.share) * length_;
  }

  bool sort_tiles(Buffers buffers, const Store& to) const {
    Dispatch dispatch(runtime_, "sort_tiles");
    const Stream operand(dispatch, pass_, buffers);
    const Chunks chunks(dispatch, chunking_);
    const Parameter length = dispatch.count(std::min(length_, chunking_.capacity));
    const Destination destination(dispatch, to, format_.dtype);

    return dispatch.run(chunking_.count(), [&] {
      const Chunk chunk = chunks[group()];
      const SortTile tile = format_.tile();
      for_range(thread(), chunk.count, dispatch.threads(), [&](Value i) {
        Entry entry = {format_.key(operand[chunk.first + i][0])};
        if (to.positions != nullptr) entry.push_back(chunk.offset + i % length);
        tile.set(i, entry);
      });
      tile.sort(length, chunk.count);
      destination.write(tile, chunk);
    });
  }

  // For each tile, how many entries of its first run go to the tiles before it.
  BufferRef find_splits(int64_t run_length, const Buffer& from, int64_t tiles) const {
    BufferRef splits = runtime_.allocate(chunking_.count() * uint32.itemsize());
    Dispatch dispatch(runtime_, "sort_splits");
    dispatch.option(format_.zeros);
    const Pairs pairs(dispatch, chunking_, run_length);
    const Parameter count = dispatch.count(tiles);
    const Elements values = dispatch.input(from, format_.dtype);
    const Elements out = dispatch.output(*splits, uint32);

    dispatch.run(dispatch.groups_for(tiles), [&] {
      when(dispatch.worker() < count, [&] {
        const Chunk chunk = pairs.chunks[dispatch.worker()];
        const Runs runs = pairs.around(chunk);
        const Value split = runs.split(
            chunk.first - runs.begin, [&](Value place) { return format_.key(values.load(place)); });
        out.store(dispatch.worker(), split);
      });
    });
    return splits;
  }

  void merge(int64_t run_length, const Store& from, const Store& to, int64_t tiles) const {
    const BufferRef found = find_splits(run_length, *from.values, tiles);
    Dispatch dispatch(runtime_, "sort_merge");
    const Pairs pairs(dispatch, chunking_, run_length);
    const Destination destination(dispatch, to, format_.dtype);
    const Elements values = dispatch.input(*from.values, format_.dtype);
    const Elements splits = dispatch.input(*found, uint32);
    std::optional<Elements> positions;
    if (from.positions != nullptr) positions = dispatch.input(*from.positions, uint32);

    dispatch.run(tiles, [&] {
      const Chunk chunk = pairs.chunks[group()];
      const Runs runs = pairs.around(chunk);
      const Value split = splits.load(group());
      const Variable next_split(runs.middle - runs.begin);
      when(chunk.first + chunk.count < runs.end, [&] { next_split = splits.load(group() + 1); });
      const Value left_count = next_split - split;
      const Value left = runs.begin + split;
      const Value right = runs.middle + (chunk.first - left);

      // All of a thread's loads are under way before it waits for the first.
      std::vector<Entry> entries(format_.share);
      for (int k = 0; k < format_.share; ++k) {
        const Value i = lesser(thread() + k * dispatch.threads(), chunk.count - 1);
        const Value place = select(i < left_count, left + i, right + i - left_count);
        entries[k] = {format_.key(values.load(place))};
        if (positions) entries[k].push_back(positions->load(place));
      }
      const SortTile tile = format_.tile();
      for (int k = 0; k < format_.share; ++k) {
        tile.set(thread() + k * dispatch.threads(), entries[k]);
      }
      tile.merge({constant(Type::kU32, 0), left_count, chunk.count});
      destination.write(tile, chunk);
    });
  }

  Runtime& runtime_;
  const Pass& pass_;
  Format format_;
  int64_t length_;
  Chunking chunking_;
  int rounds_;
};

}  // namespace

void sort_with_positions(Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& values,
                         Buffer& positions) {
  Sorter(runtime, pass, /*has_positions=*/true).sort(buffers, {&values, &positions});
}

void run(const Sort& sort, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output) {
  const Sorter sorter(runtime, pass, sort.positions);
  if (!sort.positions) return sorter.sort(buffers, {&output, nullptr});
  const BufferRef values = sorter.allocate(pass.program[pass.results[0]].dtype);
  sorter.sort(buffers, {values.get(), &output, /*is_argsort=*/true});
}

}  // namespace weft::detail::gpu
