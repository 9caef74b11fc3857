#include "weft/tests/gpu/scalar/cases.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>
#include <random>

#include "weft/array/types/element.h"

namespace weft::detail::gpu {
namespace {

using enum ScalarOp;

constexpr DType kDTypes[] = {bool_,  int8,   int16,   int32,    int64,   uint8,  uint16,
                             uint32, uint64, float16, bfloat16, float32, float64};

bool computes_in(ScalarOp op, DType dtype) {
  switch (info(op).rule) {
    case TypeRule::kAny:
    case TypeRule::kNoBool:
    case TypeRule::kBoolAsInt8:
      if (op == kAbsolute && is_unsigned(dtype)) return false;
      return dtype != bool_ || op == kCopy;
    case TypeRule::kRounding:
    case TypeRule::kFloat:
    case TypeRule::kQuotient:
      return is_float(dtype);
    case TypeRule::kBits:
      return !is_float(dtype);
    case TypeRule::kShift:
    case TypeRule::kInteger:
      return is_integer(dtype);
    case TypeRule::kComparison:
      return true;
    case TypeRule::kExplicit:
      break;
  }
  return op == kThreefry ? dtype == uint64 : op != kCheckRange;
}

uint64_t mask_of(DType dtype) {
  return dtype == bool_ ? 1 : ~uint64_t{0} >> (64 - 8 * dtype.itemsize());
}

Column special_values(DType dtype) {
  Column values;
  const uint64_t sign = mask_of(dtype) / 2 + 1;
  if (!is_float(dtype)) {
    for (const uint64_t x : Column{0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 63, 64, 65519, 65520,
                                   0x1010001, 0xffffffff, 0x100000000, sign - 1, sign}) {
      values.insert(values.end(), {x & mask_of(dtype), -x & mask_of(dtype)});
    }
    return values;
  }
  const uint64_t infinity = encode(std::numeric_limits<double>::infinity(), dtype);
  const uint64_t smallest = infinity & -infinity;
  const uint64_t one = encode(1, dtype);
  values = {0, 1, smallest - 1, smallest, one - 1, one, one + 1, infinity - 1, infinity, sign - 1};
  for (const double x : {0.1, 0.5, 1.5, 2.0, 2.5, 3.0, 88.7, 89.4, 709.7, 710.4, 65520.0, 0x1p31,
                         0x1p32, 0x1p63, 0x1p64}) {
    values.push_back(encode(x, dtype));
  }
  // The float and the double that are nearest to a multiple of pi / 2.
  values.push_back(encode(dtype == float64 ? 0x1.6ac5b262ca1ffp849 : 0x1.f37c8ap95, dtype));
  for (size_t i = 0, count = values.size(); i < count; ++i) values.push_back(values[i] | sign);
  return values;
}

uint64_t draw(DType dtype, std::mt19937_64& random) {
  const uint64_t bits = random();
  const int sign = random() % 2 == 0 ? 1 : -1;
  if (!is_float(dtype)) {
    // Few bits, far apart, make the ties that rounding has to break.
    const uint64_t sparse = (bits & 0x1ff) << random() % 56 | random() % 2;
    const uint64_t size = random() % 4 == 0 ? sparse : bits >> random() % 64;
    return size * sign & mask_of(dtype);
  }
  const long double unit = std::ldexp(static_cast<long double>(bits), -64);
  const auto octaves = [&](int low, int high) {
    return std::ldexp(1 + unit, low + static_cast<int>(random() % (high - low)));
  };
  switch (random() % 8) {
    case 0:
      return encode(sign * octaves(-30, 70), dtype);
    case 1:
      return encode(sign * (1 + octaves(-30, 0) * (bits % 2 == 0 ? 0.5 : -0.5)), dtype);
    case 2:
      return encode(sign * std::rint(octaves(0, 24)) * std::numbers::pi_v<long double> / 2, dtype);
    case 3:
      return encode(sign * std::rint(octaves(0, 13)) / (1 << random() % 30), dtype);
    case 4:
    case 5:
      return encode(sign * octaves(-4, 10), dtype);
    default:
      return bits & mask_of(dtype);
  }
}

}  // namespace

std::string Case::name() const {
  return info(op).name + (" of " + to_string(from)) + (to == from ? "" : " to " + to_string(to));
}

std::vector<Case> cases_of(ScalarOp op) {
  std::vector<Case> cases;
  for (const DType from : kDTypes) {
    if (!computes_in(op, from)) continue;
    if (op != kCast && op != kBitcast) {
      cases.push_back({op, from, info(op).rule == TypeRule::kComparison ? bool_ : from});
      continue;
    }
    for (const DType to : kDTypes) {
      const bool is_allowed = op == kCast || (to.itemsize() == from.itemsize() && to != bool_);
      if (to != from && is_allowed) cases.push_back({op, from, to});
    }
  }
  return cases;
}

std::vector<Column> operands_for(const Case& c, int count) {
  const int arity = info(c.op).arity;
  const Column special = special_values(c.from);
  const size_t n = special.size();
  std::mt19937_64 random(static_cast<int>(c.op));
  std::vector<Column> columns(arity);
  for (int i = 0; i < arity; ++i) {
    const DType dtype = c.operand_dtype(i);
    Column& column = columns[i];
    for (size_t k = 0; k < (arity == 1 ? n : n * n); ++k) {
      column.push_back(special[i == 1 ? k / n : k % n] & mask_of(dtype));
    }
    for (int k = 0; k < count; ++k) column.push_back(draw(dtype, random));
  }
  if (c.op == kPower && is_signed(c.from)) {
    for (uint64_t& exponent : columns[1]) exponent &= mask_of(c.from) / 2;
  } else if (c.op == kPower && is_float(c.from)) {
    // Most pairs overflow or vanish, so half get an exponent that spreads results over the range.
    const double reach = c.from == float64 ? 710 : c.from == float16 ? 11 : 89;
    for (size_t k = n * n; k < columns[0].size(); k += 2) {
      const long double logarithm = std::log(std::abs(decode(columns[0][k], c.from)));
      columns[1][k] = encode(reach * (random() * 0x1p-63 - 1) / logarithm, c.from);
    }
  }
  return columns;
}

long double decode(uint64_t bits, DType dtype) {
  return with_element_type(dtype, [&]<class T>() {
    T element;
    std::memcpy(&element, &bits, sizeof(T));
    return convert<long double>(element);
  });
}

uint64_t encode(long double number, DType dtype) {
  if (dtype == float64) return std::bit_cast<uint64_t>(static_cast<double>(number));
  if (dtype == float32) return std::bit_cast<uint32_t>(static_cast<float>(number));
  return dtype == float16 ? convert<Float16>(number).bits : convert<Bfloat16>(number).bits;
}

}  // namespace weft::detail::gpu
