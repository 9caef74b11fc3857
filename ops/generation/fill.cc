#include "weft/ops/generation/fill.h"

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/generation/generated/scopes.h"

namespace weft {

using detail::OpScope;
namespace prim = detail::prim;

namespace {

const Shape& shape_like(const Array& model, const LikeOptions& options) {
  return options.shape.is_none() ? model.shape() : options.shape.values();
}

}  // namespace

Array empty(const Ints& shape, std::optional<DType> dtype) {
  const OpScope scope("empty");
  return prim::broadcast(zeros({}, dtype), shape.values());
}

Array empty_like(const ArrayLike& prototype, std::optional<DType> dtype,
                 const LikeOptions& options) {
  const OpScope scope("empty_like");
  const Array model = prototype.array();
  return prim::broadcast(prim::constant(false, dtype.value_or(model.dtype()), model.device()),
                         shape_like(model, options));
}

Array zeros_like(const ArrayLike& a, std::optional<DType> dtype, const LikeOptions& options) {
  const OpScope scope("zeros_like");
  return full_like(a, 0, dtype, options);
}

Array ones_like(const ArrayLike& a, std::optional<DType> dtype, const LikeOptions& options) {
  const OpScope scope("ones_like");
  return full_like(a, 1, dtype, options);
}

Array full_like(const ArrayLike& a, const ArrayLike& fill_value, std::optional<DType> dtype,
                const LikeOptions& options) {
  const auto scope = scope_of::full_like(a, fill_value, dtype, options);
  const Array model = a.array();
  return full(shape_like(model, options),
              detail::array_beside(model, fill_value, dtype.value_or(model.dtype())));
}

}  // namespace weft
