#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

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

// The norm of the vectors along one axis, or of the matrices along two; with no `ord` and no
// `axis`, that of `x` flattened. For the matrix orders 2, -2 and "nuc", use `linalg::norm`.
template <class = void>
Array norm(const ArrayLike& x, const NormOrder& ord = none, const Axes& axis = none,
           const KeepDimsOptions& options = {});
Array norm(const ArrayLike& x, const NormOrder& ord, const KeepDimsOptions& options);
Array norm(const ArrayLike& x, const KeepDimsOptions& options);

}  // namespace weft
