#include "weft/ops/math/promotion.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {

template <>
struct Reader<ArrayOrDType> {
  static constexpr Kinds kKinds = kArray | kDType;
  static ArrayOrDType read(const Value& value) {
    const bool is_dtype = value.if_dtype() != nullptr || value.if_string() != nullptr;
    if (is_dtype) return Reader<DType>::read(value);
    return Reader<ArrayLike>::read(value);
  }
};

namespace {

const Rows kRows = {
    WEFT_ROW(promote_types, "type1, type2", DType, DType),
    WEFT_ROW(result_type, "arrays_and_dtypes", std::vector<ArrayOrDType>).not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
