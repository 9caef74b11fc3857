#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/array/array.h"

// What a dtype is, and what it can hold.
namespace weft {

// A dtype, a kind of dtype, or a list of them. The kinds are "bool", "signed integer", "unsigned
// integer", "integral", "real floating", "complex floating" and "numeric".
class DTypeKinds {
 public:
  template <std::convertible_to<std::string_view> Name>
  DTypeKinds(const Name& kind) : names_{std::string(kind)} {}
  DTypeKinds(DType dtype) : DTypeKinds(dtype.name()) {}
  DTypeKinds(std::initializer_list<DTypeKinds> list) {
    for (const DTypeKinds& one : list)
      names_.insert(names_.end(), one.names_.begin(), one.names_.end());
  }
  DTypeKinds(std::vector<std::string> names) : names_(std::move(names)) {}

  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<std::string> names_;
};

// Whether `dtype` is, or is of, any entry of `kind`.
bool isdtype(DType dtype, const DTypeKinds& kind);

struct FloatInfo {
  int bits;
  double eps;     // The gap from 1 to the next float.
  double epsneg;  // The gap from 1 to the float before.
  double max;
  double min;  // `-max`.
  double smallest_normal;
  double smallest_subnormal;
  double tiny;        // Another name for `smallest_normal`.
  int precision;      // The decimal digits that always survive.
  double resolution;  // Ten to the power `-precision`.
  int nexp;           // The bits of the exponent.
  int nmant;          // The bits of the fraction.
  int maxexp;         // The least power of two that overflows.
  int minexp;         // The power of two that `smallest_normal` is.
};

// The limits of a float dtype, or of the parts of a complex one.
FloatInfo finfo(DType dtype);

struct IntegerInfo {
  int bits;
  int64_t min;
  uint64_t max;
};

// The limits of an integer dtype.
IntegerInfo iinfo(DType int_type);

}  // namespace weft
