#include "weft/ops/generation/convert.h"

#include <algorithm>

#include "weft/array/prim.h"
#include "weft/ops/generation/generated/scopes.h"

namespace weft {
namespace {

// Where the elements start and stop in a buffer of `size` bytes.
std::pair<int64_t, int64_t> bytes_to_read(int64_t size, DType dtype, int64_t count,
                                          int64_t offset) {
  using detail::message;
  if (offset < 0 || offset > size) {
    throw ValueError(message("offset must be from 0 to {}, got {}", size, offset));
  }
  const int64_t left = size - offset;
  const int64_t itemsize = dtype.itemsize();
  if (itemsize == 0 || (count < 0 && left % itemsize != 0)) {
    throw ValueError(message("{} bytes do not divide into elements of {}", left, dtype));
  }
  if (count > left / itemsize) {
    throw ValueError(message("{} bytes are too few for {} elements of {}", left, count, dtype));
  }
  return {offset, count < 0 ? size : offset + count * itemsize};
}

}  // namespace

Array asarray(const ArrayLike& a, std::optional<DType> dtype) {
  const auto scope = scope_of::asarray(a, dtype);
  return a.array(dtype);
}

Array asfarray(const ArrayLike& a, std::optional<DType> dtype) {
  const auto scope = scope_of::asfarray(a, dtype);
  if (dtype && detail::is_float(*dtype)) return a.array(dtype);
  return a.array(detail::prim::promotion_of(a).at_least_default_float().result());
}

Array copy(const ArrayLike& a) {
  const auto scope = scope_of::copy(a);
  return detail::prim::end_loan(a, detail::prim::copy(a.array()));
}

Array frombuffer(const ArrayLike& buffer, DType dtype, Int count, Int offset) {
  const auto scope = scope_of::frombuffer(buffer, dtype, count, offset);
  if (buffer.if_array() == nullptr)
    throw DTypeError("numbers and braces have no bytes; pass an array");
  const Array source = detail::prim::ravel(buffer.array());
  const auto [start, stop] =
      bytes_to_read(source.size() * source.dtype().itemsize(), dtype, count, offset);
  return detail::prim::slice_axis(source.view(uint8), 0, start, stop).view(dtype);
}

Array frombuffer(std::span<const std::byte> buffer, DType dtype, Int count, Int offset) {
  const detail::OpScope scope("frombuffer");
  const auto [start, stop] = bytes_to_read(std::ssize(buffer), dtype, count, offset);
  const detail::Unwritten copy = detail::allocate_host({stop - start}, uint8);
  std::ranges::copy(buffer.subspan(start, stop - start), copy.bytes.begin());
  return detail::on_current_device(copy.array.view(dtype));
}

Array from_strings(const std::vector<std::string>& strings, std::optional<DType> dtype) {
  const detail::OpScope scope("from_strings");
  if (dtype && !detail::prim::is_string(*dtype)) {
    throw DTypeError(detail::message("dtype must be one of strings, got {}", *dtype));
  }
  return detail::on_current_device(detail::prim::pack_strings(strings, dtype.value_or("U")));
}

}  // namespace weft
