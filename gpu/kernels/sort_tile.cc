#include "weft/gpu/kernels/sort_tile.h"

#include "weft/gpu/kernels/order.h"

namespace weft::detail::gpu {
namespace {

Entry choose(Value condition, const Entry& if_true, const Entry& if_false) {
  Entry chosen;
  for (int i = 0; i < if_true.size(); ++i) {
    chosen.push_back(select(condition, if_true[i], if_false[i]));
  }
  return chosen;
}

}  // namespace

Value Runs::split(Value count, const std::function<Value(Value place)>& key_at) const {
  const Value fewest = count - lesser(count, end - middle);
  return partition_point(fewest, lesser(count, middle - begin), [&](Value taken) {
    const Value from_first = key_at(begin + taken);
    return from_first <= key_at(middle + count - 1 - taken);
  });
}

// A thread reads a whole share, even past the end, and then ignores the excess.
SortTile::SortTile(std::span<const Type> types, int threads, int share) : share_(share) {
  for (const Type type : types) fields_.emplace_back(type, (threads + 1) * share);
}

Entry SortTile::operator[](Value place) const {
  Entry entry;
  for (const SharedArray& field : fields_) entry.push_back(field[place]);
  return entry;
}

void SortTile::set(Value place, const Entry& entry) const {
  for (int i = 0; i < entry.size(); ++i) fields_[i].set(place, entry[i]);
}

void SortTile::sort(Value length, Value count) const {
  const Value shares = (length + (share_ - 1)) / share_;
  const Value row = thread() / shares * length;
  const Value part = thread() % shares;
  const Value end = lesser(row + length, count);
  const auto start_of = [&](Value share) { return lesser(row + share * share_, end); };

  const Value first = start_of(part);
  barrier();
  sort_share(first, end);
  barrier();
  const Variable width(1);
  loop([&] {
    break_unless(width < shares);
    const Value leader = part & ~(2 * width - 1);
    merge_share(first, {start_of(leader), start_of(leader + width), start_of(leader + 2 * width)});
    width = 2 * width;
  });
}

// Odd-even transposition, in registers. It swaps only neighbours, so it is stable.
void SortTile::sort_share(Value first, Value end) const {
  std::vector<Entry> entries(share_);
  for (int i = 0; i < share_; ++i) entries[i] = (*this)[first + i];
  const Value count = end - first;
  for (int round = 0; round < share_; ++round) {
    for (int i = 1 + round % 2; i < share_; i += 2) {
      const Entry left = entries[i - 1];
      const Value swaps = i < count && entries[i][0] < left[0];
      entries[i - 1] = choose(swaps, entries[i], left);
      entries[i] = choose(swaps, left, entries[i]);
    }
  }
  set_share(first, end, entries);
}

void SortTile::merge_share(Value first, const Runs& runs) const {
  const Value done = first - runs.begin;
  const Value taken = runs.split(done, [&](Value place) { return fields_[0][place]; });
  Value left = runs.begin + taken;
  Value right = runs.middle + done - taken;
  Entry left_entry = (*this)[left];
  Entry right_entry = (*this)[right];

  std::vector<Entry> entries;
  while (true) {
    const Value takes_left =
        left < runs.middle && (right >= runs.end || left_entry[0] <= right_entry[0]);
    entries.push_back(choose(takes_left, left_entry, right_entry));
    if (std::ssize(entries) == share_) break;
    left = select(takes_left, left + 1, left);
    right = select(takes_left, right, right + 1);
    const Entry next = (*this)[select(takes_left, left, right)];
    left_entry = choose(takes_left, next, left_entry);
    right_entry = choose(takes_left, right_entry, next);
  }
  barrier();
  set_share(first, runs.end, entries);
  barrier();
}

void SortTile::set_share(Value first, Value end, std::span<const Entry> entries) const {
  for (int i = 0; i < share_; ++i) when(first + i < end, [&] { set(first + i, entries[i]); });
}

}  // namespace weft::detail::gpu
