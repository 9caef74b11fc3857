#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "weft/ops/registry/reader.h"

// How a function enters the table. tools/api writes the rows of the public functions, and a row by
// hand has the same form:
//
//   const Rows kRows([] {
//     add_row("scaled", [](const ArrayLike& a, double by) { return a * by; }, {"a", {"by", 2}});
//   });
namespace weft::detail::registry {

using OptionalDType = std::optional<DType>;
using OptionalInt = std::optional<Int>;

// What the type of a parameter or a member does not say: its name, and any default.
struct Declared {
  using Default = std::variant<std::monostate, std::nullopt_t, bool, int, double, const char*,
                               DType, std::initializer_list<int>>;

  Declared(const char* name, Default fallback = {}) : name(name), fallback(fallback) {}
  Declared(const char* name, std::initializer_list<int> list) : name(name), fallback(list) {}

  const char* name;
  Default fallback;
};

// Lists the members of a struct of options or of results. A specialisation has
//
//   static void each(auto visit) { visit(&SumOptions::keepdims, {"keepdims", false}); ... }
template <class Struct>
struct Fields;

template <class T>
concept Options = std::same_as<decltype(T::_), KeywordsOnly>;

template <class T>
inline constexpr Kinds kResultKinds = std::same_as<T, Array>         ? kArray
                                      : std::same_as<T, bool>        ? kBool
                                      : std::integral<T>             ? kInteger
                                      : std::floating_point<T>       ? kFloat
                                      : std::same_as<T, std::string> ? kString
                                      : std::same_as<T, DType>       ? kDType
                                      : std::is_void_v<T>            ? kNone
                                                                     : kRecord;
template <>
inline constexpr Kinds kResultKinds<std::vector<Array>> = kArrays;
template <>
inline constexpr Kinds kResultKinds<Shape> = kIntegers;
template <Kinds kReturned>
inline constexpr Kinds kResultKinds<OneOf<kReturned>> = kReturned;

template <class T>
concept Record = kResultKinds<T> == kRecord && !std::derived_from<T, Value>;

inline Value to_value(Value value) { return value; }
Value to_value(const std::vector<Array>& arrays);
Value to_value(const Shape& shape);

void add_parameter(Function& function, const Declared& declared, Kinds kinds, bool keyword_only);

[[noreturn]] void reject(const Arguments& arguments, size_t parameter, const Mismatch& mismatch);

// For an options struct, `parameter` is that of its first member.
template <class T>
[[gnu::noinline]] T read_argument(const Arguments& arguments, size_t parameter) {
  if constexpr (Options<T>) {
    T options;
    Fields<T>::each([&]<class Member>(Member T::* member, const Declared&) {
      if (arguments.given(parameter)) options.*member = read_argument<Member>(arguments, parameter);
      ++parameter;
    });
    return options;
  } else {
    try {
      return read<T>(arguments[parameter]);
    } catch (const Mismatch& mismatch) {
      reject(arguments, parameter, mismatch);
    }
  }
}

// What a row does with a C++ function of one type. All functions of that type share this code.
template <class Type>
struct Binding;

template <class Result, class... Types>
struct Binding<Result(Types...)> {
  static constexpr size_t kPositional = (0 + ... + !Options<std::remove_cvref_t<Types>>);

  static void describe(Function& function, [[maybe_unused]] const Declared* positional) {
    (describe_parameter<std::remove_cvref_t<Types>>(function, positional), ...);
    function.result = kResultKinds<Result>;
    if constexpr (Record<Result>) {
      Fields<Result>::each(
          [&](auto, const Declared& member) { function.result_names.emplace_back(member.name); });
    }
    function.call = call;
  }

 private:
  template <class T>
  static void describe_parameter(Function& function, const Declared*& positional) {
    if constexpr (Options<T>) {
      Fields<T>::each([&]<class Member>(Member T::*, const Declared& keyword) {
        add_parameter(function, keyword, Reader<Member>::kKinds, /*keyword_only=*/true);
      });
    } else {
      add_parameter(function, *positional++, Reader<T>::kKinds, /*keyword_only=*/false);
    }
  }

  // Braces read the arguments in order, so an error is about the first that is wrong.
  static auto read_all(const Arguments& arguments) {
    return [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      return std::tuple<std::remove_cvref_t<Types>...>{
          read_argument<std::remove_cvref_t<Types>>(arguments, kIndices)...};
    }(std::index_sequence_for<Types...>());
  }

  static Value call(const Arguments& arguments) {
    const Function& function = arguments.function();
    const auto callee = reinterpret_cast<Result (*)(Types...)>(function.callee);
    if constexpr (std::is_void_v<Result>) {
      std::apply(callee, read_all(arguments));
      return none;
    } else if constexpr (Record<Result>) {
      const Result record = std::apply(callee, read_all(arguments));
      std::vector<Value> items;
      Fields<Result>::each(
          [&](auto member, const Declared&) { items.push_back(to_value(record.*member)); });
      return Value::list(std::move(items), function.result_names);
    } else {
      return to_value(std::apply(callee, read_all(arguments)));
    }
  }
};

void add_row(const char* name, void (*callee)(), void (*describe)(Function&, const Declared*),
             const Declared* positional);

// `Type` picks among overloads. The options struct is not among `positional`.
template <class Type, size_t kCount>
void add_row(const char* name, Type* callee, const Declared (&positional)[kCount]) {
  static_assert(kCount == Binding<Type>::kPositional, "one name for each positional parameter");
  add_row(name, reinterpret_cast<void (*)()>(callee), Binding<Type>::describe, positional);
}

template <class Result>
void add_row(const char* name, Result (*callee)()) {
  add_row(name, reinterpret_cast<void (*)()>(callee), Binding<Result()>::describe, nullptr);
}

// The same for a lambda without captures.
template <class Lambda, size_t kCount>
  requires std::is_class_v<Lambda>
void add_row(const char* name, Lambda lambda, const Declared (&positional)[kCount]) {
  add_row(name, +lambda, positional);
}

template <std::invocable Lambda>
  requires std::is_class_v<Lambda>
void add_row(const char* name, Lambda lambda) {
  add_row(name, +lambda);
}

// Adds rows to the table when the program starts.
struct Rows {
  explicit Rows(void (*add_rows)()) { add_rows(); }
};

}  // namespace weft::detail::registry
