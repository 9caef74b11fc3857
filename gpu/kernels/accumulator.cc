#include "weft/gpu/kernels/accumulator.h"

#include <functional>

#include "weft/gpu/kernels/elements.h"
#include "weft/gpu/kernels/monoid.h"
#include "weft/gpu/scalar/cast.h"
#include "weft/gpu/scalar/float_bits.h"

namespace weft::detail::gpu {

Accumulator::Accumulator(Reduction reduction, DType dtype)
    : reduction_(reduction), dtype_(dtype), value_(identity(reduction, dtype)), position_(~0U) {}

int Accumulator::words(Reduction reduction, DType dtype) {
  return words_in(dtype) + (finds_position(reduction) ? 1 : 0);
}

Value Accumulator::result(DType dtype) const {
  return finds_position(reduction_) ? convert(position_, Type::kI64)
                                    : scalar::cast(value_, dtype_, dtype);
}

void Accumulator::add(Value value, Value position, Value counts) const {
  const Value old = value_;
  if (!finds_position(reduction_)) {
    value_ = select(counts, combine(reduction_, dtype_, old, value), old);
    return;
  }
  const Value takes = counts && (beats(value, old) || (!beats(old, value) && position < position_));
  value_ = select(takes, value, old);
  position_ = select(takes, position, position_);
}

void Accumulator::gather(const Capabilities& device, MemoryId board, Value lanes,
                         Value spacing) const {
  const Variable distance(spacing);
  const auto repeat_below = [&](Value end, const std::function<void(Values&)>& exchange) {
    loop([&] {
      break_unless(distance < end);
      const Value own = value_;
      Values words = words_of(own);
      if (finds_position(reduction_)) words.push_back(position_);
      exchange(words);
      const Value other = from_words(words, own.type());
      // Both threads of a pair take the two in one order, and so agree on the sign of a zero.
      const Value swaps = (thread() & distance) != 0 && !finds_position(reduction_);
      value_ = select(swaps, other, own);
      add(select(swaps, own, other), words.back(), true);
      distance = distance * 2;
    });
  };
  if (device.subgroup_size > 0) {
    repeat_below(lesser(lanes * spacing, device.subgroup_size), [&](Values& words) {
      for (Value& word : words) word = shuffle_xor(word, distance);
    });
  }
  repeat_below(lanes * spacing, [&](Values& words) {
    for (int i = 0; i < words.size(); ++i) store(board, thread() + i * device.threads, words[i]);
    barrier();
    for (int i = 0; i < words.size(); ++i) {
      words[i] = load(board, (thread() ^ distance) + i * device.threads);
    }
    barrier();
  });
}

Value Accumulator::beats(Value a, Value b) const {
  if (dtype_ == bool_) return reduction_ == Reduction::kArgMax ? a && !b : b && !a;
  const Value in_order = reduction_ == Reduction::kArgMax ? b < a : a < b;
  if (!detail::is_float(dtype_)) return in_order;
  return in_order || (scalar::is_nan(a) && !scalar::is_nan(b));
}

}  // namespace weft::detail::gpu
