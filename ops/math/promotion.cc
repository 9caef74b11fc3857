#include "weft/ops/math/promotion.h"

#include "weft/array/prim.h"

namespace weft {

using namespace detail;

DType promote_types(DType type1, DType type2) { return promote(type1, type2); }

DType result_type(const std::vector<ArrayOrDType>& arrays_and_dtypes) {
  const OpScope scope("result_type");
  if (arrays_and_dtypes.empty()) throw ValueError("at least one array or dtype is required");
  Promotion promotion;
  for (const ArrayOrDType& entry : arrays_and_dtypes) {
    std::visit(Overloaded{[&](DType dtype) { promotion.add(dtype); },
                          [&](const ArrayLike& operand) { prim::include(promotion, operand); }},
               entry);
  }
  return promotion.result();
}

}  // namespace weft
