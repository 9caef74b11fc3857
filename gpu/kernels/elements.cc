#include "weft/gpu/kernels/elements.h"

#include <algorithm>
#include <bit>

#include "weft/gpu/kernels/dispatch.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

constexpr int kWidestAccess = 4;  // In words.

int bits_of(DType dtype) { return static_cast<int>(dtype.itemsize()) * 8; }
bool is_narrow(DType dtype) { return dtype.itemsize() < 4; }
uint32_t mask_of(DType dtype) { return is_narrow(dtype) ? (1U << bits_of(dtype)) - 1 : ~0U; }

// A quad fills as many words as an element has bytes.
int words_in_quad(DType dtype) { return static_cast<int>(dtype.itemsize()); }
int quad_access(DType dtype) { return std::min(words_in_quad(dtype), kWidestAccess); }

}  // namespace

MemoryId Elements::memory() const { return dispatch_->memory_of(operand_); }

Field Elements::field(Value place) const {
  const Value at = parameter(parameter_) + place;
  if (!is_narrow(dtype_)) return {words_in(dtype_) == 2 ? at << 1 : at, 0, ~0U};
  const unsigned in_word = 32 / bits_of(dtype_);
  return {at >> std::countr_zero(in_word), (at & (in_word - 1)) * bits_of(dtype_), mask_of(dtype_)};
}

Value Elements::decode(std::span<const Value> words) const {
  const Type type = register_type(dtype_);
  if (!is_narrow(dtype_)) return from_words(words, type);
  if (!is_signed(type)) return convert(words[0] & mask_of(dtype_), type);
  const int spare = 32 - bits_of(dtype_);
  return bitcast(words[0] << spare, type) >> spare;
}

Values Elements::encode(Value element) const {
  Values words = words_of(element.as(register_type(dtype_)));
  if (is_narrow(dtype_) && detail::is_signed(dtype_)) words[0] = words[0] & mask_of(dtype_);
  return words;
}

Value Elements::load(Value place) const {
  if (is_scalar()) {
    Values words;
    for (int i = 0; i < words_in(dtype_); ++i) words.push_back(parameter(parameter_ + i));
    return decode(words);
  }
  const Field at = field(place);
  Values words = load_words(memory(), at.index, words_in(dtype_));
  if (is_narrow(dtype_)) words[0] = words[0] >> at.shift;
  return decode(words);
}

Value Elements::load_if(Value is_wanted, Value place) const {
  return load(select(is_wanted, place, -parameter(parameter_)));
}

void Elements::store(Value place, Value element) const {
  const Field at = field(place);
  const Values words = encode(element);
  if (!is_narrow(dtype_)) return store_words(memory(), at.index, words);
  atomic(Op::kAtomicAnd, memory(), at.index, ~(Value(at.mask) << at.shift));
  atomic(Op::kAtomicOr, memory(), at.index, words[0] << at.shift);
}

Value Elements::is_aligned(Value place, int64_t elements) const {
  return ((parameter(parameter_) + place) & (elements - 1)) == 0;
}

Value Elements::is_packed(Value place, Value stride, Value count) const {
  const int64_t in_access = quad_access(dtype_) * int64_t{4} / dtype_.itemsize();
  return is_aligned(place, in_access) && stride == 1 && count == kQuad;
}

Quad Elements::load_packed(Value place) const {
  if (is_scalar()) return repeated(load(0));
  const Value index = field(place).index;
  Values words;
  while (words.size() < words_in_quad(dtype_)) {
    words.append(load_words(memory(), index + words.size(), quad_access(dtype_)));
  }
  Quad quad;
  for (int lane = 0; lane < kQuad; ++lane) {
    const int bit = lane * bits_of(dtype_);
    quad[lane] = is_narrow(dtype_) ? decode(Values{words[bit / 32] >> bit % 32})
                                   : decode(std::span(words).subspan(bit / 32));
  }
  return quad;
}

Quad Elements::load_quad(Value place, Value stride, Value count) const {
  if (is_scalar()) return repeated(load(0));
  const QuadVariable result(register_type(dtype_));
  const auto at_once = [&] { result.set(load_packed(place)); };
  const auto one_by_one = [&] {
    Quad quad = {load(place)};
    for (int lane = 1; lane < kQuad; ++lane) {
      quad[lane] = load(place + lesser(count - 1, lane) * stride);
    }
    result.set(quad);
  };
  when(is_packed(place, stride, count), at_once, one_by_one);
  return result.get();
}

void Elements::store_quad(Value place, Value stride, Value count, const Quad& elements) const {
  const auto at_once = [&] {
    Values words;
    for (int lane = 0; lane < kQuad; ++lane) {
      const Values own = encode(elements[lane]);
      if (const int shift = lane * bits_of(dtype_) % 32; shift == 0) {
        words.append(own);
      } else {
        words.back() = words.back() | own[0] << shift;
      }
    }
    const Value index = field(place).index;
    for (int done = 0; done < words.size(); done += kWidestAccess) {
      store_words(memory(), index + done, std::span(words).subspan(done, quad_access(dtype_)));
    }
  };
  const auto one_by_one = [&] {
    const QuadVariable rest(elements);
    for_range(0, count, 1, [&](Value lane) { store(place + lane * stride, rest.pop()); });
  };
  when(is_packed(place, stride, count), at_once, one_by_one);
}

}  // namespace weft::detail::gpu
