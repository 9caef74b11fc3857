#include "weft/ops/math/dtypes.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

// Arrays, since a JavaScript number does not hold the limits of 64 bits.
struct Limits {
  Array bits;
  Array min;
  Array max;
};

}  // namespace

template <>
struct Fields<Limits> {
  static void each(auto visit) {
    visit(&Limits::bits, "bits");
    visit(&Limits::min, "min");
    visit(&Limits::max, "max");
  }
};

namespace {

constexpr auto kIinfo = [](DType int_type) {
  const IntegerInfo info = iinfo(int_type);
  return Limits{array(info.bits, int_type), array(info.min, int_type), array(info.max, int_type)};
};

const Rows kRows([] { add_row("iinfo", kIinfo, {"int_type"}); });

}  // namespace
}  // namespace weft::detail::registry
