#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "weft/array/array.h"

namespace weft::detail::registry {

// An argument or a result whose type is known only at run time: none, a number, a string, a dtype,
// an array or a list. A list whose items have names is a record.
class Value {
 public:
  Value(std::nullopt_t = none) {}
  template <Number N>
  Value(N number) : content_(Scalar(number)) {}
  Value(Scalar number) : content_(number) {}
  Value(std::string text) : content_(std::move(text)) {}
  Value(DType dtype) : content_(dtype) {}
  Value(Array array) : content_(std::move(array)) {}

  // `names` is empty, or has one for each item.
  static Value list(std::vector<Value> items, std::vector<std::string> names = {});

  // Lists nest at most 64 deep, so code may recurse over a value. More is a ValueError. `list`
  // checks this, and a converter that recurses over outside data does on its way down.
  static void check_depth(int depth);

  // Out of line, so that rows compile quickly.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(Value other) noexcept;
  ~Value();

  bool is_none() const { return std::holds_alternative<std::monostate>(content_); }
  // The content, or null if it is something else.
  const Scalar* if_number() const { return std::get_if<Scalar>(&content_); }
  const std::string* if_string() const { return std::get_if<std::string>(&content_); }
  const DType* if_dtype() const { return std::get_if<DType>(&content_); }
  const Array* if_array() const { return std::get_if<Array>(&content_); }
  const std::vector<Value>* if_list() const { return std::get_if<std::vector<Value>>(&content_); }

  // The names of a record's items; empty for anything else.
  const std::vector<std::string>& names() const { return names_; }
  // The item of a record that has this name, or none.
  const Value& operator[](std::string_view name) const;

  // What it is, for an error message: "a list", "the string 'edge'".
  std::string describe() const;

 private:
  std::variant<std::monostate, Scalar, std::string, DType, Array, std::vector<Value>> content_;
  std::vector<std::string> names_;
  int depth_ = 0;
};

}  // namespace weft::detail::registry
