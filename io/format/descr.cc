#include "weft/io/format/descr.h"

#include <algorithm>
#include <bit>

#include "weft/io/bytes/fault.h"
#include "weft/io/bytes/unicode.h"

namespace weft::detail::io {
namespace {

static_assert(std::endian::native == std::endian::little);

using Kind = Literal::Kind;

constexpr DType kSharedWithNumpy[] = {bool_,  int8,   int16,  int32,   int64,   uint8,
                                      uint16, uint32, uint64, float16, float32, float64};

std::string code_of(DType dtype) { return dtype.kind() + std::to_string(dtype.itemsize()); }

std::string_view without_order(std::string_view type) {
  return type.substr(type.find_first_of("<>=|") == 0 ? 1 : 0);
}

// A record is a list of fields, each a tuple whose second item is a type.
bool holds_objects(const Literal& type) {
  if (type.kind() == Kind::kString) return without_order(type.string()).starts_with('O');
  for (const Literal& field : type) {
    for (int position = 0; const Literal& part : field) {
      if (position++ == 1 && holds_objects(part)) return true;
    }
  }
  return false;
}

template <int kWidth>
void reverse_each(MutableBytes bytes) {
  for (size_t i = 0; i < bytes.size(); i += kWidth) std::ranges::reverse(bytes.subspan(i, kWidth));
}

void normalize_bools(MutableBytes bytes) {
  std::byte all_bits{0};
  for (const std::byte byte : bytes) all_bits |= byte;
  if (all_bits <= std::byte{1}) return;
  for (std::byte& byte : bytes) byte = std::min(byte, std::byte{1});
}

}  // namespace

std::string descr_of(DType dtype, std::string_view subject) {
  if (std::ranges::count(kSharedWithNumpy, dtype) == 0) {
    throw DTypeError(
        message("{} is {}, which NumPy's format lacks; convert it with astype(float32), or keep "
                "its bits with view(uint16)",
                subject, dtype));
  }
  return message("'{}{}'", dtype.itemsize() == 1 ? '|' : '<', code_of(dtype));
}

Descr Descr::parse(const Literal& literal) {
  if (literal.kind() == Kind::kString) {
    const std::string type = literal.string();
    for (const DType dtype : kSharedWithNumpy) {
      if (without_order(type) == code_of(dtype)) return {dtype, type[0] == '>'};
    }
  }
  if (holds_objects(literal)) fail("an object array holds a Python pickle, which is never loaded");
  fail("the type {} is not supported", escape(literal.source()));
}

void Descr::decode(MutableBytes elements) const {
  if (dtype == bool_) normalize_bools(elements);
  if (!big_endian) return;
  if (dtype.itemsize() == 2) reverse_each<2>(elements);
  if (dtype.itemsize() == 4) reverse_each<4>(elements);
  if (dtype.itemsize() == 8) reverse_each<8>(elements);
}

}  // namespace weft::detail::io
