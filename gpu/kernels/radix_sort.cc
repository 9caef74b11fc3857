// One round for each byte of the keys, lowest first. Each tile of a row counts its digits; a scan
// of those counts, digit by digit, says where each tile's share of each digit goes; and each tile
// ranks its entries and moves them there. No group waits for another.

#include "weft/gpu/kernels/radix_sort.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "weft/gpu/kernels/chunks.h"

namespace weft::detail::gpu {
namespace {

constexpr int kDigitBits = 8;
constexpr int kDigits = 1 << kDigitBits;
constexpr int kShare = 8;  // Entries for each thread.
constexpr int kTeam = 32;  // Threads that have a bit each in one word.

struct Round {
  const Pass& from;
  int from_positions;  // Not read in the first round.
  Sorted to;
  int shift;
  Chunking tiles;
  int counts;  // By row, digit and tile.
  int ends;    // Their running sums along each row.
  int64_t groups;
};

// What both shaders of a round know of it.
class Digits {
 public:
  Digits(Dispatch& dispatch, const Round& round)
      : chunks(dispatch, round.tiles),
        operand_(dispatch, round.from),
        dtype_(round.to.dtype),
        zeros_(dispatch.option(round.to.zeros())),
        shift_(dispatch.count(round.shift)),
        pieces_(dispatch.count(round.tiles.pieces)) {}

  Value key(Value index) const { return key_of(operand_[index][0], dtype_, zeros_); }
  Value is_first_round() const { return shift_ == 0; }

  // The key of a narrow integer has its sign far above the bits that are sorted.
  Value of(Value key) const {
    if (detail::is_signed(dtype_) && dtype_.itemsize() < 4)
      key = key ^ 1 << (8 * dtype_.itemsize() - 1);
    return convert(key >> shift_, Type::kU32) & (kDigits - 1);
  }

  // Where the count of a digit in this group's tile is.
  Value count_place(Value digit) const {
    return (group() / pieces_ * kDigits + digit) * pieces_ + group() % pieces_;
  }

  const Chunks chunks;

 private:
  Stream operand_;
  DType dtype_;
  Zeros zeros_;
  Parameter shift_;
  Parameter pieces_;
};

void count_digits(CommandList& list, const Round& round) {
  Dispatch dispatch(list, "radix_count");
  const Digits digits(dispatch, round);
  const Elements counts = dispatch.output(round.counts, uint32);
  dispatch.run(round.groups, [&] {
    const MemoryId tally = shared_memory(kDigits);
    const Chunk chunk = digits.chunks[group()];
    for_range(thread(), kDigits, dispatch.threads(), [&](Value digit) { store(tally, digit, 0); });
    barrier();
    for_range(thread(), chunk.count, dispatch.threads(), [&](Value i) {
      atomic(Op::kAtomicAdd, tally, digits.of(digits.key(chunk.first + i)), 1);
    });
    barrier();
    for_range(thread(), kDigits, dispatch.threads(),
              [&](Value digit) { counts.store(digits.count_place(digit), load(tally, digit)); });
  });
}

// Orders a tile by digits, stably. Each team of threads takes a stretch of it, 32 entries at a
// time.
class Ranking {
 public:
  explicit Ranking(int threads)
      : threads_(threads),
        teams_(threads / kTeam),
        board_(shared_memory(teams_ * kDigits)),
        counts_(shared_memory(teams_ * kDigits)),
        own_cells_(thread() / kTeam * kDigits),
        ranks_(Type::kU32, kShare) {}

  // The place in the tile of a thread's entry number `i`.
  static Value place_of(Value i) {
    return (thread() / kTeam * kShare + i) * kTeam + thread() % kTeam;
  }

  void rank(const ShiftRegister& digits) const {
    for_range(thread(), teams_ * kDigits, threads_, [&](Value cell) {
      store(board_, cell, 0);
      store(counts_, cell, 0);
    });
    barrier();
    for_range(0, kShare, 1, [&](Value) { ranks_.push(rank_in_team(own_cells_ + digits.pop())); });
    find_starts();
    for_range(0, kShare, 1, [&](Value) {
      const Value rank = ranks_[0];
      ranks_.push(rank + load(counts_, own_cells_ + digits.pop()));
    });
    barrier();
  }

  // Sends each of a thread's words to its rank. It gets those at `thread() + i * threads` for them.
  void exchange(const ShiftRegister& words) const {
    for_range(0, kShare, 1, [&](Value) {
      const Value rank = ranks_.pop();
      store(board_, rank, words.pop());
    });
    barrier();
    for_range(0, kShare, 1, [&](Value i) { words.push(load(board_, thread() + i * threads_)); });
    barrier();
  }

  // Given where the tile's entries with each digit go, makes `destination` work after a barrier.
  void aim(const std::function<Value(Value digit)>& first_place) const {
    for_range(thread(), kDigits, threads_, [&](Value digit) {
      store(counts_, digit, first_place(digit) - load(counts_, digit));
    });
  }
  Value destination(Value digit, Value rank) const { return load(counts_, digit) + rank; }

 private:
  // The threads that have one digit meet in a word, and the first of them adds them to its count.
  Value rank_in_team(Value cell) const {
    const Value bit = Value(1) << thread() % kTeam;
    atomic(Op::kAtomicOr, board_, cell, bit);
    barrier();
    const Value peers = load(board_, cell);
    const Value earlier = load(counts_, cell);
    barrier();
    const Value ahead = builtin(Op::kCountBits, peers & (bit - 1));
    atomic(Op::kAtomicAnd, board_, cell, ~bit);
    when(ahead == 0, [&] { store(counts_, cell, earlier + builtin(Op::kCountBits, peers)); });
    return earlier + ahead;
  }

  // Turns each count into the rank of the first entry that it stands for.
  void find_starts() const {
    constexpr int kBlock = 16;
    const auto sum = [&](Value begin, Value end) {
      const Variable total(0);
      for_range(begin, end, 1, [&](Value i) { total = total + load(board_, i); });
      return total.get();
    };
    // Returns the end of the digit's entries.
    const auto through_teams = [&](Value digit, Value start, bool writes) {
      for (int team = 0; team < teams_; ++team) {
        const Value count = load(counts_, team * kDigits + digit);
        if (writes) store(counts_, team * kDigits + digit, start);
        start = start + count;
      }
      return start;
    };
    barrier();
    for_range(thread(), kDigits, threads_, [&](Value digit) {
      store(board_, digit, through_teams(digit, 0, /*writes=*/false));
    });
    barrier();
    when(thread() < kDigits / kBlock, [&] {
      store(board_, kDigits + thread(), sum(thread() * kBlock, (thread() + 1) * kBlock));
    });
    barrier();
    for_range(thread(), kDigits, threads_, [&](Value digit) {
      const Value blocks = sum(kDigits, kDigits + digit / kBlock);
      through_teams(digit, blocks + sum(digit / kBlock * kBlock, digit), /*writes=*/true);
    });
    barrier();
  }

  int threads_;
  int teams_;
  MemoryId board_;
  MemoryId counts_;
  Value own_cells_;
  ShiftRegister ranks_;
};

bool distribute(CommandList& list, const Round& round) {
  Dispatch dispatch(list, "radix_distribute");
  const Digits digits(dispatch, round);
  const Destination destination(dispatch, round.to);
  const Elements ends = dispatch.input(round.ends, uint32);
  std::optional<Elements> positions;
  if (round.to.has_positions()) positions = dispatch.input(round.from_positions, uint32);

  return dispatch.run(round.groups, [&] {
    const Chunk chunk = digits.chunks[group()];
    const Type type = key_type(round.to.dtype);
    const int entry_words = (is_wide(type) ? 2 : 1) + (positions ? 1 : 0);
    const ShiftRegister own_digits(Type::kU32, kShare);
    std::vector<ShiftRegister> words;
    words.reserve(entry_words);
    for (int i = 0; i < entry_words; ++i) words.emplace_back(Type::kU32, kShare);

    for_range(0, kShare, 1, [&](Value i) {
      const Value wanted = Ranking::place_of(i);
      const Value place = lesser(wanted, chunk.count - 1);
      const Value key = digits.key(chunk.first + place);
      Values entry = words_of(key);
      if (positions) {
        const Value is_new = digits.is_first_round();
        entry.push_back(
            select(is_new, chunk.offset + place, positions->load_if(!is_new, chunk.first + place)));
      }
      for (int word = 0; word < entry.size(); ++word) words[word].push(entry[word]);
      // What fills a short tile stays at its end.
      own_digits.push(select(wanted < chunk.count, digits.of(key), kDigits - 1));
    });

    const Ranking ranking(dispatch.threads());
    ranking.rank(own_digits);
    ranking.aim([&](Value digit) {
      const Value follows = digit != 0 || chunk.piece != 0;
      const Value earlier = ends.load_if(follows, digits.count_place(digit) - 1);
      return chunk.first - chunk.offset + select(follows, earlier, 0);
    });
    for (const ShiftRegister& word : words) ranking.exchange(word);

    for_range(thread(), chunk.count, dispatch.threads(), [&](Value rank) {
      Values popped;
      for (const ShiftRegister& word : words) popped.push_back(word.pop());
      const Value key = from_words(popped, type);
      destination.store(ranking.destination(digits.of(key), rank), {key, popped.back()});
    });
  });
}

}  // namespace

bool radix_sort(CommandList& list, const Pass& pass, const Sorted& to, int bits, Intent intent) {
  const int64_t size = element_count(pass.domain);
  const int64_t length = pass.domain.back();
  const Chunking tiles(size / length, length,
                       std::min<int64_t>(list.capabilities().threads * kShare, length));
  const Argument counted = {uint32, Layout({size / length, kDigits * tiles.pieces})};
  const auto room = [&](DType dtype, int64_t count) {
    return list.temporary(count * dtype.itemsize());
  };
  const Scan sum = {Reduction::kSum, 1};
  const int rounds = intent == Intent::kRun ? static_cast<int>(ceil_divide(bits, kDigitBits)) : 1;
  const auto rows_in = [&](int buffer) {
    const BufferView all = {buffer, {to.dtype, Layout(pass.domain)}};
    return plain_pass(Sort{}, all, all);
  };

  bool compiled = false;
  Pass from = pass;
  // Two shaders that computed the operand might round it differently, and disagree on a digit.
  if (pass.program.size() > 1) {
    const Pass stored = rows_in(room(to.dtype, size));
    from.primitive = Map{ScalarOp::kCopy};
    from.outputs = stored.outputs;
    from.writes = stored.writes;
    map_in_steps(list, std::exchange(from, stored), list.capabilities().step, intent);
  }
  int from_positions = room(uint32, 1);
  for (int number = 0; number < rounds; ++number) {
    const Sorted between = {to.dtype, room(to.dtype, size),
                            to.has_positions() ? room(uint32, size) : kNoBuffer};
    const Round round = {.from = from,
                         .from_positions = from_positions,
                         .to = number + 1 == rounds ? to : between,
                         .shift = number * kDigitBits,
                         .tiles = tiles,
                         .counts = room(uint32, tiles.count() * kDigits),
                         .ends = room(uint32, tiles.count() * kDigits),
                         .groups = intent == Intent::kRun ? tiles.count() : 0};
    count_digits(list, round);
    scan(list, plain_pass(sum, {round.counts, counted}, {round.ends, counted}), intent);
    compiled |= distribute(list, round);
    from = rows_in(between.values);
    from_positions = between.positions;
  }
  return compiled;
}

}  // namespace weft::detail::gpu
