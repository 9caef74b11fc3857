#include "weft/array/parts.h"

#include "weft/array/prim/call_scope.h"
#include "weft/array/prim/complex.h"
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

Array numbers_in(const ArrayLike& val) {
  Array x = val.array();
  if (detail::is_opaque(detail::real_dtype(x.dtype()))) detail::refuse_opaque(x.dtype());
  return x;
}

}  // namespace

Array real(const ArrayLike& val) {
  const CallScope scope("real", val);
  return prim::real(numbers_in(val));
}

Array imag(const ArrayLike& val) {
  const CallScope scope("imag", val);
  return prim::imag(numbers_in(val));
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
