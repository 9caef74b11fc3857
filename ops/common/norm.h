#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "weft/array/array.h"

namespace weft {

// Which norm: a number, `inf`, `-inf`, "fro", "nuc", or `none` for the root of the sum of squares.
class NormOrder {
 public:
  NormOrder(std::nullopt_t) {}
  template <detail::Number N>
  NormOrder(N number) : value_(static_cast<double>(number)) {}
  template <std::convertible_to<std::string_view> Name>
  NormOrder(const Name& name) : value_(std::string(name)) {}

  // What was given, or null if it was something else.
  const double* if_number() const { return std::get_if<double>(&value_); }
  const std::string* if_name() const { return std::get_if<std::string>(&value_); }

 private:
  std::variant<std::monostate, double, std::string> value_;
};

namespace detail {

struct CallRecord;

// How the graph shows an order.
void add_attribute(CallRecord& call, const char* name, const NormOrder& ord);

// The singular values of the matrices on two axes. They lie along `rows`; `cols` has extent one.
using SingularValues = Array (*)(const Array& x, int rows, int cols);

// `norm` and `linalg::norm`, which differ only in whether they can get singular values.
Array norm_over(const ArrayLike& x, const NormOrder& ord, const Axes& axis, bool keepdims,
                SingularValues singular_values);

}  // namespace detail
}  // namespace weft
