// A row that fits a group's shared memory is sorted there by merging, in one dispatch, and very
// short ones share a group. Longer rows are sorted by radix.

#include "weft/gpu/kernels/sort.h"

#include <algorithm>
#include <bit>

#include "weft/gpu/kernels/chunks.h"
#include "weft/gpu/kernels/radix_sort.h"

namespace weft::detail::gpu {
namespace {

// Entries for each thread. An odd number starts every thread in a different bank. The larger share
// makes a slower shader, which still beats radix passes.
constexpr int kShare = 7;
constexpr int kLargeShare = 17;
constexpr int kCommonRow = 4096;  // That shader is worth compiling only if it holds such a row.

// What an entry is made of, and how many fit a tile.
struct Format {
  Format(const Capabilities& capabilities, const Sorted& to, int64_t length)
      : threads(capabilities.threads), fields{key_type(to.dtype)} {
    if (to.has_positions()) fields.push_back(Type::kU32);
    const int bytes = 4 * (fields.size() + (is_wide(fields[0]) ? 1 : 0));
    const int most = (capabilities.shared_bytes / bytes / (threads + 4) - 1) | 1;
    share = std::min(kShare, most);
    const bool has_large_tiles = most >= kLargeShare && threads * kLargeShare >= kCommonRow;
    if (has_large_tiles && length > capacity() && length <= threads * kLargeShare)
      share = kLargeShare;
  }

  int capacity() const { return threads * share; }

  int threads;
  SmallVector<Type, 2> fields;
  int share;
};

bool sort_in_groups(CommandList& list, const Pass& pass, const Sorted& to, const Format& format,
                    Intent intent) {
  // A row takes the whole shares of some threads.
  const int64_t row_length = std::min<int64_t>(pass.domain.back(), format.capacity());
  const Chunking chunking(element_count(pass.domain) / row_length, row_length,
                          format.threads / ceil_divide(row_length, format.share) * row_length);
  Dispatch dispatch(list, "sort_tiles");
  dispatch.option(format.share);
  const Stream operand(dispatch, pass);
  const Chunks chunks(dispatch, chunking);
  const Parameter length = dispatch.count(row_length);
  const Destination destination(dispatch, to);

  return dispatch.run(intent == Intent::kRun ? chunking.count() : 0, [&] {
    const Chunk chunk = chunks[group()];
    const SortTile tile(format.fields, format.threads, format.share);
    for_range(thread(), chunk.count, dispatch.threads(), [&](Value i) {
      Entry entry = {key_of(operand[chunk.first + i][0], to.dtype, to.zeros())};
      if (to.has_positions()) entry.push_back(i % length);
      tile.set(i, entry);
    });
    tile.sort(length, chunk.count);
    for_range(thread(), chunk.count, dispatch.threads(),
              [&](Value i) { destination.store(chunk.first + i, tile[i]); });
  });
}

// Only the low `bits` of the keys differ.
void sort(CommandList& list, const Pass& pass, const Sorted& to, int bits) {
  const Format format(list.capabilities(), to, pass.domain.back());
  if (pass.domain.back() <= format.capacity()) {
    if (sort_in_groups(list, pass, to, format, Intent::kRun))
      radix_sort(list, pass, to, bits, Intent::kPrecompile);
  } else if (radix_sort(list, pass, to, bits, Intent::kRun)) {
    sort_in_groups(list, pass, to, format, Intent::kPrecompile);
  }
}

}  // namespace

Destination::Destination(Dispatch& dispatch, const Sorted& sorted)
    : values_(dispatch.output(sorted.values, sorted.dtype)),
      is_argsort_(dispatch.word(sorted.is_argsort ? 1 : 0)) {
  if (dispatch.option(sorted.has_positions()))
    positions_ = dispatch.output(sorted.positions, uint32);
}

void Destination::store(Value place, const Entry& entry) const {
  const Value element = element_of(entry[0], values_.dtype());
  if (!positions_) return values_.store(place, element);
  const auto as_int64 = [&] {
    store_words(positions_->memory(), positions_->field(2 * place).index, Values{entry[1], 0});
  };
  when(is_argsort_ != 0, as_int64, [&] {
    values_.store(place, element);
    positions_->store(place, entry[1]);
  });
}

void sort_with_positions(CommandList& list, const Pass& pass, int positions, int64_t limit) {
  sort(list, pass, {uint32, pass.writes[0], positions},
       std::bit_width(static_cast<uint64_t>(limit)));
}

void add(const Sort& sort_of, CommandList& list, const Pass& pass) {
  const DType dtype = pass.program[pass.results[0]].dtype;
  const Sorted to = sort_of.positions ? Sorted{dtype, list.temporary(dtype.itemsize()),
                                               pass.writes[0], /*is_argsort=*/true}
                                      : Sorted{dtype, pass.writes[0]};
  sort(list, pass, to, 8 * static_cast<int>(dtype.itemsize()));
}

}  // namespace weft::detail::gpu
