#include "weft/ops/manipulation/bits.h"

#include "weft/array/prim.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"

namespace weft {

using detail::message;
namespace prim = detail::prim;

namespace {

bool is_big(std::string_view bitorder) {
  if (bitorder == "big" || bitorder == "little") return bitorder == "big";
  throw ValueError(message(R"(bitorder must be "big" or "little", got {:?})", bitorder));
}

// `x` cut short, or padded with zeros, to `extent` along `axis`.
Array with_extent(const Array& x, int axis, int64_t extent) {
  if (extent <= x.shape()[axis]) return prim::slice_axis(x, axis, 0, extent);
  Shape missing = x.shape();
  missing[axis] = extent - x.shape()[axis];
  const Array parts[] = {x, prim::broadcast(prim::constant(0, x.dtype(), x.device()), missing)};
  return prim::concatenate(parts, axis);
}

}  // namespace

Array packbits(const ArrayLike& a, std::optional<Int> axis, std::string_view bitorder) {
  const auto scope = scope_of::packbits(a, axis, bitorder);
  const bool big = is_big(bitorder);
  const auto [x, dim] = detail::along(a, axis);
  if (x.dtype() != bool_ && !detail::is_integer(x.dtype())) {
    throw DTypeError(message("expected bools or integers, got {}", x.dtype()));
  }
  Shape shape = x.shape();
  shape[dim] = detail::ceil_divide(shape[dim], 8);
  const Array flags = with_extent(prim::cast(x, bool_), dim, 8 * shape[dim]);
  Array bytes = prim::broadcast(prim::constant(0, uint8, x.device()), shape);
  detail::Subarray every_eighth = prim::whole_region(x.ndim());
  every_eighth.step[dim] = 8;
  for (int bit = 0; bit < 8 && bytes.size() > 0; ++bit) {
    every_eighth.start[dim] = big ? bit : 7 - bit;
    bytes = bytes + bytes + prim::subarray(flags, every_eighth, shape);
  }
  return bytes;
}

Array unpackbits(const ArrayLike& a, std::optional<Int> axis, std::optional<Int> count,
                 std::string_view bitorder) {
  const auto scope = scope_of::unpackbits(a, axis, count, bitorder);
  const bool big = is_big(bitorder);
  const auto [x, dim] = detail::along(a, axis);
  if (x.dtype() != uint8) throw DTypeError(message("expected uint8, got {}", x.dtype()));
  Shape shape = x.shape();
  shape[dim] = detail::checked_multiply(shape[dim], 8);
  const int64_t extent = !count ? shape[dim] : *count < 0 ? shape[dim] + *count : count->value;
  if (extent < 0)
    throw ValueError(
        message("cannot drop more than all {} bits, got count {}", shape[dim], count->value));
  const Array bytes = prim::insert_axis(x, dim + 1);
  Shape spread = bytes.shape();
  spread[dim + 1] = 8;
  const Array places = prim::coordinates(spread, dim + 1, x.device());
  const Array masks = prim::cast(big ? 128 >> places : 1 << places, uint8);
  return with_extent(prim::reshape(prim::cast((bytes & masks) != 0, uint8), shape), dim, extent);
}

}  // namespace weft
