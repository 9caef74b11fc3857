#include "weft/ops/registry/reader.h"

#include "weft/array/types/message.h"

namespace weft::detail::registry {
namespace {

const Array* if_integers(const Value& value, int ndim) {
  const Array* array = value.if_array();
  return array != nullptr && array->ndim() == ndim && is_integer(array->dtype()) ? array : nullptr;
}

}  // namespace

Mismatch::Mismatch(std::string_view expected, const Value& value)
    : DTypeError(message("needs {}, got {}", expected, value.describe())) {}

const std::vector<Value>& items_of(const Value& value) {
  if (value.if_list() == nullptr || !value.names().empty()) throw Mismatch("a list", value);
  return *value.if_list();
}

bool Reader<bool>::read(const Value& value) {
  const Scalar* number = value.if_number();
  if (number == nullptr || number->kind() != Scalar::Kind::kBool) throw Mismatch("a bool", value);
  return number->as<bool>();
}

Int Reader<Int>::read(const Value& value) {
  if (const Array* array = if_integers(value, 0)) {
    return array->dtype() == uint64 ? Int(array->item<uint64_t>()) : Int(array->item<int64_t>());
  }
  const Scalar* number = value.if_number();
  if (number == nullptr || number->kind() != Scalar::Kind::kInteger) {
    throw Mismatch("an integer", value);
  }
  return number->fits(int64) ? Int(number->as<int64_t>()) : Int(number->as<uint64_t>());
}

double Reader<double>::read(const Value& value) {
  if (const Scalar* number = value.if_number()) return number->as<double>();
  const Array* array = value.if_array();
  if (array == nullptr || array->ndim() != 0) throw Mismatch("a number", value);
  return array->item<double>();
}

std::string_view Reader<std::string_view>::read(const Value& value) {
  if (value.if_string() == nullptr) throw Mismatch("a string", value);
  return *value.if_string();
}

std::string Reader<std::string>::read(const Value& value) {
  return std::string(Reader<std::string_view>::read(value));
}

DType Reader<DType>::read(const Value& value) {
  if (const DType* dtype = value.if_dtype()) return *dtype;
  if (value.if_string() == nullptr) throw Mismatch("a dtype", value);
  return *value.if_string();
}

Ints Reader<Ints>::read(const Value& value) {
  if (const Array* array = if_integers(value, 1)) return array->to_vector<int64_t>();
  if (value.if_list() == nullptr) return Reader<Int>::read(value);
  std::vector<int64_t> values;
  for (const Value& item : items_of(value)) values.push_back(Reader<Int>::read(item));
  return values;
}

Axes Reader<Axes>::read(const Value& value) {
  return value.is_none() ? Axes(none) : Axes(Reader<Ints>::read(value).values());
}

ArrayLike Reader<ArrayLike>::read(const Value& value) {
  if (const Array* array = value.if_array()) return *array;
  if (const Scalar* number = value.if_number()) return *number;
  if (value.if_list() == nullptr) throw Mismatch("an array, a number or a list of them", value);
  return ArrayLike(Reader<std::vector<ArrayLike>>::read(value));
}

Array Reader<Array>::read(const Value& value) { return Reader<ArrayLike>::read(value).array(); }

OptionalArray Reader<OptionalArray>::read(const Value& value) {
  if (value.is_none()) return none;
  return Reader<ArrayLike>::read(value);
}

Arrays Reader<Arrays>::read(const Value& value) {
  return Reader<std::vector<ArrayLike>>::read(value);
}

}  // namespace weft::detail::registry
