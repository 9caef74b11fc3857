#include "weft/array/parts.h"

#include "weft/array/prim/call_scope.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/reinterpret.h"
#include "weft/array/prim/view.h"
#include "weft/array/print/elements.h"
#include "weft/array/types/message.h"
#include "weft/array/types/type_table.h"

namespace weft {

using detail::CallScope;
using detail::message;
using detail::OpScope;
namespace prim = detail::prim;

namespace {

Array half_of_each(const Array& complex, int which) {
  if (complex.dtype().kind() != 'c') detail::refuse_opaque(complex.dtype());
  const DType part = complex.dtype().itemsize() == 8 ? float32 : float64;
  return prim::part_of_each(complex, which * part.itemsize(), part);
}

}  // namespace

Array real(const ArrayLike& val) {
  const CallScope scope("real", val);
  const Array x = val.array();
  return detail::is_opaque(x.dtype()) ? half_of_each(x, 0) : x;
}

Array imag(const ArrayLike& val) {
  const CallScope scope("imag", val);
  const Array x = val.array();
  if (detail::is_opaque(x.dtype())) return half_of_each(x, 1);
  return prim::broadcast(prim::constant(0, x.dtype(), x.device()), x.shape());
}

std::vector<std::string> to_strings(const ArrayLike& a) {
  const OpScope scope("to_strings");
  return detail::format_each(a.array(), detail::Strings::kContents);
}

Array Array::field(std::string_view name) const {
  const OpScope scope("field");
  const detail::Description& type = detail::describe(dtype());
  if (!type.is_record) throw DTypeError(message("an array of {} has no fields", dtype()));
  for (const detail::Field& field : type.fields) {
    if (field.name == name || field.title == name) return prim::field_of(*this, field);
  }
  throw ValueError(message("there is no field {:?} in {}", name, dtype()));
}

}  // namespace weft
