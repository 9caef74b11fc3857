#include "weft/ops/registry/value.h"

#include <algorithm>

#include "weft/array/types/message.h"

namespace weft::detail::registry {

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value::~Value() = default;

Value& Value::operator=(Value other) noexcept {
  content_ = std::move(other.content_);
  names_ = std::move(other.names_);
  depth_ = other.depth_;
  return *this;
}

Value Value::list(std::vector<Value> items, std::vector<std::string> names) {
  Value list;
  for (const Value& item : items) list.depth_ = std::max(list.depth_, item.depth_);
  check_depth(++list.depth_);
  list.content_ = std::move(items);
  list.names_ = std::move(names);
  return list;
}

void Value::check_depth(int depth) {
  if (depth > kMaxRank) throw ValueError(message("lists nest at most {} deep", kMaxRank));
}

const Value& Value::operator[](std::string_view name) const {
  static const Value kAbsent;
  const auto found = std::ranges::find(names_, name);
  return found == names_.end() ? kAbsent : (*if_list())[found - names_.begin()];
}

std::string Value::describe() const {
  if (const Scalar* number = if_number()) {
    if (number->kind() == Scalar::Kind::kBool) return "a bool";
    return number->kind() == Scalar::Kind::kInteger ? "an integer" : "a float";
  }
  if (const std::string* text = if_string()) return message("the string {:?}", *text);
  if (const DType* dtype = if_dtype()) return message("the dtype {}", *dtype);
  if (const Array* array = if_array()) {
    return message("an array of dtype {} and shape {}", array->dtype(), array->shape());
  }
  if (const auto* items = if_list()) {
    return names_.empty() ? message("a list of length {}", items->size()) : "a record";
  }
  return "none";
}

}  // namespace weft::detail::registry
