#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weft/ops/registry/value.h"

namespace weft::detail::registry {

// What a parameter accepts or a function returns: one of these, or several joined with `|`.
using Kinds = unsigned;
inline constexpr Kinds kNone = 1 << 0;
inline constexpr Kinds kBool = 1 << 1;
inline constexpr Kinds kInteger = 1 << 2;
inline constexpr Kinds kFloat = 1 << 3;
inline constexpr Kinds kString = 1 << 4;
inline constexpr Kinds kDType = 1 << 5;
inline constexpr Kinds kArray = 1 << 6;     // As an argument, also a number or nested lists.
inline constexpr Kinds kIntegers = 1 << 7;  // A list of integers.
inline constexpr Kinds kArrays = 1 << 8;    // A list of kArray.
inline constexpr Kinds kList = 1 << 9;      // Any other list.
inline constexpr Kinds kRecord = 1 << 10;

struct Parameter {
  std::string name;
  Kinds kinds;
  std::optional<Value> default_value;  // Absent for a required parameter.
  bool keyword_only;
};

struct Keyword {
  std::string name;
  Value value;
};

struct Function;

// The arguments of one call, matched to the function's parameters as Python would. It refers to the
// function and to the values, which must outlive it.
class Arguments {
 public:
  // Too many arguments, a missing or repeated one, or an unknown keyword is a ValueError.
  Arguments(const Function& function, std::span<const Value> positional,
            std::span<const Keyword> keywords);

  const Function& function() const { return function_; }
  bool given(size_t parameter) const { return given_[parameter] != nullptr; }
  // The argument, or else the default.
  const Value& operator[](size_t parameter) const;

 private:
  const Function& function_;
  std::vector<const Value*> given_;
};

// The description of a function, and the means to call it.
struct Function {
  Value operator()(std::span<const Value> positional,
                   std::span<const Keyword> keywords = {}) const {
    return call(Arguments(*this, positional, keywords));
  }

  std::string name;  // "sum", "linalg.solve"
  std::vector<Parameter> parameters;
  Kinds result;
  std::vector<std::string> result_names;  // For a record.
  Value (*call)(const Arguments& arguments);
  void (*callee)();  // The C++ function, whose type `call` knows.
};

}  // namespace weft::detail::registry
