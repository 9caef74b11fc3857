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

bool can_cast(DType from_, DType to, std::string_view casting) {
  const OpScope scope("can_cast");
  if (casting == "no" || casting == "equiv") return from_ == to;
  if (casting != "safe" && casting != "same_kind" && casting != "unsafe") {
    throw ValueError(message(
        R"(casting must be "no", "equiv", "safe", "same_kind" or "unsafe", got {:?})", casting));
  }
  if (!are_like_strings(from_, to) && (is_opaque(from_) || is_opaque(to))) return from_ == to;
  if (casting == "unsafe") return true;
  constexpr std::string_view kKinds = "buifc";
  if (casting == "same_kind") return kKinds.find(from_.kind()) <= kKinds.find(to.kind());
  const ScopedContext numpy({.precision = Precision::numpy});
  return promote(from_, to) == to;
}

}  // namespace weft
