#include "weft/array/array_like.h"

#include "weft/array/context.h"
#include "weft/array/core/message.h"
#include "weft/array/core/node.h"
#include "weft/array/core/promotion.h"
#include "weft/array/cpu/runtime/float_mode.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/view.h"

namespace weft {
namespace {

namespace prim = detail::prim;

// Nested braces, flattened to the numbers and arrays in them.
class Literal {
 public:
  explicit Literal(const ArrayLike& list) {
    const ArrayLike* first = &list;
    for (; first->if_list() != nullptr; first = &first->if_list()->front()) {
      shape_.push_back(std::ssize(*first->if_list()));
      if (first->if_list()->empty() || shape_.size() > detail::kMaxRank) break;
    }
    if (first->if_array() != nullptr) shape_.append(first->if_array()->shape());
    detail::checked_size(shape_, 1);
    collect(list, 0);
  }

  DType natural_dtype() const {
    if (leaves_.empty()) return detail::default_float();
    // In a list, numbers are not weak: each takes a default dtype first.
    detail::Promotion all;
    for (const ArrayLike* leaf : leaves_) {
      const detail::Scalar* number = leaf->if_scalar();
      all.add(number != nullptr ? detail::Promotion().add(*number).result()
                                : leaf->array().dtype());
    }
    return all.result();
  }

  Array build(DType dtype) const {
    if (holds_arrays_) {
      std::vector<Array> parts;
      parts.reserve(leaves_.size());
      for (const ArrayLike* leaf : leaves_) parts.push_back(prim::ravel(leaf->array(dtype)));
      return prim::reshape(prim::concatenate(parts, 0), shape_);
    }
    const auto [array, bytes] = detail::allocate_host(shape_, dtype);
    const detail::cpu::StandardFloatMode mode;
    for (size_t i = 0; i < leaves_.size(); ++i) {
      leaves_[i]->if_scalar()->store(dtype, &bytes[i * dtype.itemsize()]);
    }
    return detail::on_current_device(array);
  }

 private:
  // Recurses no deeper than the rank.
  void collect(const ArrayLike& item, int depth) {
    const std::vector<ArrayLike>* rows = item.if_list();
    const Array* array = item.if_array();
    const bool fits = rows != nullptr ? depth < shape_.size() && std::ssize(*rows) == shape_[depth]
                      : array != nullptr
                          ? array->shape() == detail::sub_shape(shape_, depth, shape_.size())
                          : depth == shape_.size();
    if (!fits) {
      throw ShapeError(detail::message(
          "the list has an inhomogeneous shape after {} dimensions; its first element implies {}",
          depth, shape_));
    }
    if (rows == nullptr) {
      leaves_.push_back(&item);
      holds_arrays_ |= array != nullptr;
      return;
    }
    for (const ArrayLike& row : *rows) collect(row, depth + 1);
  }

  Shape shape_;
  std::vector<const ArrayLike*> leaves_;
  bool holds_arrays_ = false;
};

}  // namespace

Array ArrayLike::array() const {
  if (is_container_) return detail::on_current_device(array_);
  if (kind_ == Kind::kArray)
    return detail::node_of(array_)->weak ? array(detail::default_float()) : array_;
  if (kind_ == Kind::kScalar) return array(detail::Promotion().add(scalar_).result());
  const Literal literal(*this);
  return literal.build(literal.natural_dtype());
}

Array ArrayLike::array(DType dtype) const {
  if (is_container_) return detail::on_current_device(prim::cast(array_, dtype));
  if (kind_ == Kind::kArray) return prim::cast(array_, dtype);
  if (kind_ == Kind::kScalar) return prim::constant(scalar_, dtype, detail::current_device());
  return Literal(*this).build(dtype);
}

std::vector<Array> Arrays::arrays() const {
  std::vector<Array> arrays;
  arrays.reserve(items_.size());
  for (const ArrayLike& item : items_) arrays.push_back(item.array());
  return arrays;
}

}  // namespace weft
