#include "weft/array/prim/strings.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "weft/array/base/error.h"
#include "weft/array/base/utf8.h"
#include "weft/array/host.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/order.h"
#include "weft/array/prim/reduce.h"
#include "weft/array/prim/reinterpret.h"
#include "weft/array/prim/view.h"
#include "weft/array/types/message.h"

namespace weft::detail::prim {
namespace {

using enum ScalarOp;

DType character_dtype(DType string) { return string.kind() == 'U' ? uint32 : uint8; }

int64_t length_of(DType string) { return string.itemsize() / character_dtype(string).itemsize(); }

DType with_length(DType string, int64_t length) { return message("{}{}", string.kind(), length); }

// The codes of each string along a new last axis, padded to `length`.
Array characters(const Array& x, int64_t length) {
  Shape shape = x.shape();
  shape.push_back(length);
  return reinterpret(cast(x, with_length(x.dtype(), length)), character_dtype(x.dtype()), shape);
}

// Keys for `lexsort` of a vector of strings, each with as many characters as fit 64 bits.
std::vector<Array> sort_keys(const Array& strings) {
  const int64_t bits = 8 * character_dtype(strings.dtype()).itemsize();
  const int64_t per_key = 64 / bits;
  std::vector<Array> keys(std::max<int64_t>(ceil_divide(length_of(strings.dtype()), per_key), 1));
  const Array codes = characters(strings, std::ssize(keys) * per_key);
  for (int64_t column = 0; column < codes.shape()[1]; ++column) {
    const Array code = cast(drop_axes(slice_axis(codes, 1, column, column + 1), {1}), uint64);
    Array& key = keys[keys.size() - 1 - column / per_key];
    key = column % per_key == 0 ? code : map(kBitwiseOr, map(kLeftShift, key, bits), code);
  }
  return keys;
}

void write_text(std::string_view text, std::span<std::byte> element) {
  for (size_t offset = 0; offset < element.size() && !text.empty(); offset += sizeof(char32_t)) {
    const std::optional<char32_t> code = take_code_point(text);
    if (!code) throw ValueError(message("text must be UTF-8, got {:?}", text));
    std::memcpy(&element[offset], &*code, sizeof(char32_t));
  }
}

}  // namespace

Array pack_strings(std::span<const std::string> strings, DType dtype) {
  const bool is_text = dtype.kind() == 'U';
  if (dtype.itemsize() == 0) {
    size_t longest = 1;
    for (const std::string& one : strings) {
      longest = std::max(longest, is_text ? count_characters(one) : one.size());
    }
    dtype = with_length(dtype, static_cast<int64_t>(longest));
  }
  const auto [array, bytes] = allocate_host({strings.size()}, dtype);
  std::ranges::fill(bytes, std::byte{0});
  const auto size = static_cast<size_t>(dtype.itemsize());
  for (size_t i = 0; i < strings.size(); ++i) {
    if (is_text) {
      write_text(strings[i], bytes.subspan(i * size, size));
    } else {
      std::memcpy(&bytes[i * size], strings[i].data(), std::min(size, strings[i].size()));
    }
  }
  return array;
}

Array compare_strings(ScalarOp op, const Array& a, const Array& b) {
  const int last = broadcast_shapes(a.shape(), b.shape()).size();
  const auto length = std::max<int64_t>({length_of(a.dtype()), length_of(b.dtype()), 1});
  const Array x = characters(a, length);
  const Array y = characters(b, length);
  const Array differs = map(kNotEqual, x, y);
  if (op == kEqual || op == kNotEqual) {
    return map(op, reduce(Reduction::kSum, differs, {last}), false);
  }
  // The first characters that differ decide, and if none do, any pair will.
  const Array first = reduce(Reduction::kArgMax, differs, {last}, /*keepdims=*/true);
  return drop_axes(take_along(map(op, x, y), first, last), {last});
}

Array rank_strings(const Array& x) {
  Array ranks = broadcast(constant(0, int64, x.device()), {x.size()});
  if (x.size() > 1) {
    const Array order = lexsort(sort_keys(ravel(x)), 0);
    const Array later = slice_axis(order, 0, 1, x.size());
    const Array rises =
        compare_strings(kNotEqual, take_along(ravel(x), later, 0),
                        take_along(ravel(x), slice_axis(order, 0, 0, later.size()), 0));
    scatter(ranks, {&later, 1}, 0, scan(Reduction::kSum, cast(rises, int64), 0), Combine::kSet);
  }
  return reshape(ranks, x.shape());
}

std::array<Array, 2> rank_strings(const Array& a, const Array& b) {
  const Array ranks = rank_strings(concatenate(std::array{ravel(a), ravel(b)}, 0));
  return {reshape(slice_axis(ranks, 0, 0, a.size()), a.shape()),
          reshape(slice_axis(ranks, 0, a.size(), ranks.size()), b.shape())};
}

}  // namespace weft::detail::prim
