#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/array_like.h"

// The graph that users see has a node for each function that they called on a variable, however
// many primitives that took. A function describes its call by passing its arguments to a CallScope.
namespace weft::detail {

// Every node that the call made points to it. A variable or a constant has one without operands.
struct CallRecord {
  const char* function = nullptr;
  int64_t order = 0;
  std::string name;
  std::vector<Array> operands;  // Each has a call of its own.
  std::map<std::string, std::string> attributes;
  std::vector<std::pair<const Node*, std::string>> renamed;  // Results that have another name.
};

// Both take an array without history. An empty `name` is generated.
Array make_variable(const Array& value, std::string_view name);
Array make_graph_constant(const Array& value, std::string_view name);

// `x` if it is part of a graph, and else a new constant. The result has a call.
Array in_graph(const Array& x);

// These take what `in_graph` returned.
const CallRecord& call_of(const Array& x);
std::string name_of(const Array& x);
void rename(const Array& x, std::string_view name);

// An argument that is shown as text. If it is or holds an array, it is an operand instead. A
// parameter type that is not below needs an `add_attribute` of its own.
template <class T>
struct Attribute {
  Attribute(const char* name, const T& value) : name(name), value(value) {}

  const char* name;
  const T& value;
};

bool involves_variable(const Array& x);

// The first array in an argument that passes `test`, or null. A container is not an array.
using ArrayTest = bool (*)(const Array&);
const Array* find_array(const Array& x, ArrayTest test);
const Array* find_array(const ArrayLike& x, ArrayTest test);
const Array* find_array(const OptionalArray& x, ArrayTest test);
const Array* find_array(const Arrays& list, ArrayTest test);

void add_argument(CallRecord& call, const Array& x);
void add_argument(CallRecord& call, const ArrayLike& x);
void add_argument(CallRecord& call, const OptionalArray& x);
void add_argument(CallRecord& call, const Arrays& list);

void add_attribute(CallRecord& call, const char* name, const ArrayLike& value);
void add_attribute(CallRecord& call, const char* name, const OptionalArray& value);
void add_attribute(CallRecord& call, const char* name, const Ints& value);
void add_attribute(CallRecord& call, const char* name, const Axes& value);
void add_attribute(CallRecord& call, const char* name, const std::vector<std::string>& value);
void add_text(CallRecord& call, const char* name, std::optional<std::string_view> value);

template <class T>
const Array* find_array(const Attribute<T>& attribute, ArrayTest test) {
  if constexpr (std::derived_from<T, ArrayLike>) {
    return find_array(attribute.value, test);
  } else {
    return nullptr;
  }
}

template <class... Arguments>
[[gnu::noinline]] const Array* find_among(ArrayTest test, const Arguments&... arguments) {
  const Array* found = nullptr;
  static_cast<void>(((found = find_array(arguments, test)) || ...));
  return found;
}

template <class T>
void add_argument(CallRecord& call, const Attribute<T>& attribute) {
  const auto& [name, value] = attribute;
  if constexpr (std::convertible_to<T, std::string_view>) {
    add_text(call, name, value);
  } else if constexpr (std::same_as<T, DType>) {
    add_text(call, name, value.name());
  } else if constexpr (std::same_as<T, Int>) {
    add_attribute(call, name, Ints(value));
  } else if constexpr (Number<T>) {
    add_attribute(call, name, ArrayLike(value));
  } else if constexpr (std::derived_from<T, ArrayLike> || !requires { *value; }) {
    add_attribute(call, name, value);
  } else if (value) {
    add_argument(call, Attribute(name, *value));
  } else {
    add_text(call, name, none);
  }
}

// Gives `call` its place in the order and its name, as a call of the current scope's function.
std::shared_ptr<CallRecord> finish_call(CallRecord call);

// Most programs make none, and then a call need not even look at its arguments.
constinit inline std::atomic<bool> any_variable_made = false;

// Whether the array is more than a stand-in for a C++ number, which can go to any device.
bool has_a_device(const Array& x);

}  // namespace weft::detail
