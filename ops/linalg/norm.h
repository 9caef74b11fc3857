#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// The sizes of vectors and matrices.
namespace weft::linalg {

// Which norm: a number, "fro" or "nuc", or `none` for the root of the sum of squares.
class NormOrder {
 public:
  template <detail::Number N>
  NormOrder(N number) : number_(static_cast<double>(number)) {}
  template <std::convertible_to<std::string_view> Name>
  NormOrder(const Name& name) : name_(std::string_view(name)) {}
  NormOrder(std::nullopt_t) {}

  const std::optional<double>& number() const { return number_; }
  const std::optional<std::string>& name() const { return name_; }

 private:
  std::optional<double> number_;
  std::optional<std::string> name_;
};

// The norm of the vectors along one axis, of any order, or of the matrices on two: of order 1, 2,
// inf, their negatives, "fro" or "nuc". With neither an order nor an axis, `x` may have any rank.
template <class = void>
Array norm(const ArrayLike& x, const NormOrder& ord = none, const Axes& axis = none,
           const KeepDimsOptions& options = {});
Array norm(const ArrayLike& x, const NormOrder& ord, const KeepDimsOptions& options);
Array norm(const ArrayLike& x, const KeepDimsOptions& options);

}  // namespace weft::linalg
