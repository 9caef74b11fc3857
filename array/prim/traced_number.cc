#include "weft/array/prim/traced_number.h"

#include <memory>
#include "weft/array/ir/node.h"
#include "weft/array/ir/node_table.h"
#include "weft/array/prim/literal.h"

namespace weft::detail::prim {
namespace {

struct Unrounded {
  NodeRef node;
};

}  // namespace

bool is_traced_number(const ArrayLike& x) {
  return x.if_array() != nullptr && node_of(*x.if_array())->weak;
}

bool has_more_digits(const ArrayLike& x) {
  if (x.if_array() == nullptr) return false;
  const Node& node = *node_of(*x.if_array());
  return NodeTable<Unrounded>::find(node) || (node.weak && node.dtype == float64);
}

Recomputation::Recomputation(const Array& result,
                             std::initializer_list<const ArrayLike*> operands) {
  for (const ArrayLike* x : operands) {
    if (x->if_list() != nullptr) {
      if (Literal(*x).holds_arrays()) return;
      has_list_ = true;
    } else if (has_more_digits(*x)) {
      has_more_digits_ = true;
      has_rounded_array_ = has_rounded_array_ || !is_number(*x);
    } else if (!is_number(*x)) {
      return;
    }
  }
  is_needed_ = !(has_list_ && has_rounded_array_) && result.dtype() == float32 &&
               widest_float(result.device()) == float64;
}

ArrayLike Recomputation::widen(const ArrayLike& operand, const Array& result) const {
  // A number follows a list, and stays one for the functions that tell it from an array.
  if (has_list_ && is_number(operand)) return operand;
  return transfer(operand.array(float64), result.device());
}

void Recomputation::finish(Array& result, const Array& wide) const {
  if (!has_rounded_array_) result = cast(wide, float32);
  if (has_more_digits_ && !has_list_) set_unrounded(result, wide);
}

void set_unrounded(const Array& result, const Array& unrounded) {
  NodeTable<Unrounded>::set(
      *node_of(result), std::make_shared<Unrounded>(Unrounded{NodeRef::share(node_of(unrounded))}));
}

NodeRef unrounded_of(const Node& node) {
  const std::shared_ptr<Unrounded> entry = NodeTable<Unrounded>::find(node);
  return entry ? entry->node : NodeRef();
}

}  // namespace weft::detail::prim
