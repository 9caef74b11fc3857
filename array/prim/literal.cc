#include "weft/array/prim/literal.h"

#include <cmath>

#include "weft/array/base/float_mode.h"
#include "weft/array/context.h"
#include "weft/array/prim/common_type.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/view.h"
#include "weft/array/types/message.h"

namespace weft::detail::prim {
namespace {

constexpr double kLargestInFloat64 = 0x1p53;

}  // namespace

bool may_be_an_integer(const Scalar& number) {
  if (number.kind() != Scalar::Kind::kFloat) return number.kind() != Scalar::Kind::kComplex;
  const auto value = number.as<double>();
  return !std::isfinite(value) ||
         (std::abs(value) < kLargestInFloat64 && value == std::trunc(value));
}

bool has_long_whole_part(const Scalar& number) {
  const double magnitude = std::abs(number.real().as<double>());
  return magnitude > kLargestInFloat32 && magnitude < kLargestInFloat64 && !number.is_float32();
}

Shape shape_of(const ArrayLike& x) {
  if (x.if_list() != nullptr) return Literal(x).shape();
  return x.if_array() != nullptr ? x.if_array()->shape() : Shape();
}

Literal::Literal(const ArrayLike& list) {
  const ArrayLike* first = &list;
  for (; first->if_list() != nullptr; first = &first->if_list()->front()) {
    shape_.push_back(std::ssize(*first->if_list()));
    if (first->if_list()->empty() || shape_.size() > kMaxRank) break;
  }
  if (first->if_array() != nullptr) shape_.append(first->if_array()->shape());
  checked_size(shape_, 1);
  collect(list, 0);
}

// Recurses no deeper than the rank.
void Literal::collect(const ArrayLike& item, int depth) {
  const std::vector<ArrayLike>* rows = item.if_list();
  const Array* array = item.if_array();
  const bool fits = rows != nullptr    ? depth < shape_.size() && std::ssize(*rows) == shape_[depth]
                    : array != nullptr ? array->shape() == sub_shape(shape_, depth, shape_.size())
                                       : depth == shape_.size();
  if (!fits) {
    throw ShapeError(message(
        "the list has an inhomogeneous shape after {} dimensions; its first element implies {}",
        depth, shape_));
  }
  if (rows == nullptr) {
    leaves_.push_back(&item);
    return array != nullptr ? arrays_.push_back(&item) : add_number(item);
  }
  for (const ArrayLike& row : *rows) collect(row, depth + 1);
}

void Literal::add_number(const ArrayLike& item) {
  const Scalar& number = *item.if_scalar();
  // In a list, numbers are not weak: each takes a default dtype first.
  const bool is_int64 = is_long(item) && number.fits(int64);
  numbers_.add_default(is_int64 ? int64 : Promotion().add(number).result());
  has_floats_ = has_floats_ || number.kind() == Scalar::Kind::kFloat;
  all_whole_ = all_whole_ && may_be_an_integer(number);
  fits_float32_ = fits_float32_ && number.is_float32();
}

void Literal::join(Promotion& promotion) const {
  const DType of_numbers = leaves_.empty() ? default_float() : numbers_.result();
  Promotion own;
  if (leaves_.empty() || arrays_.size() < leaves_.size()) {
    own.add_default(of_numbers);
    promotion.add_default(of_numbers);
  }
  for (const ArrayLike* leaf : arrays_) {
    include_as_array(own, *leaf);
    include_as_array(promotion, *leaf);
  }
  if (is_integer(own.result())) include_axes(promotion, own.result(), current_device());
  // No integer dtype holds both 2^63 and a signed number.
  if (is_float(of_numbers) && !has_floats_ && !leaves_.empty()) {
    include_axes(promotion, uint64, current_device());
  }
  if (fits_float32_) return;
  promotion.add_long_fractions();
  if (all_whole_) promotion.add_long_integers();
  if (all_whole_ && is_float(of_numbers)) promotion.prefer_float64();
}

Array Literal::build(DType dtype) const {
  if (holds_arrays()) {
    std::vector<Array> parts;
    parts.reserve(leaves_.size());
    for (const ArrayLike* leaf : leaves_) parts.push_back(ravel(leaf->array(dtype)));
    return reshape(concatenate(parts, 0), shape_);
  }
  const bool lacks_dtype = dtype == float64 && widest_float(current_device()) != float64;
  if (lacks_dtype && all_whole_ && !fits_float32_) {
    throw DTypeError(
        message("float32 would round the whole numbers in this list, and {} has no float64; make "
                "an array of them with a dtype, such as int64",
                current_device().name()));
  }
  const auto [array, bytes] = allocate_host(shape_, dtype);
  const StandardFloatMode mode;
  for (size_t i = 0; i < leaves_.size(); ++i) {
    leaves_[i]->if_scalar()->store(dtype, &bytes[i * dtype.itemsize()]);
  }
  return on_current_device(array);
}

}  // namespace weft::detail::prim
