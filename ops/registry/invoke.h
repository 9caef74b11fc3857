#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/ops/registry/members.h"
#include "weft/ops/registry/reader.h"

// From Arguments to a C++ call, and from its result to a Value.
namespace weft::detail::registry {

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
template <Kinds kReturned>
inline constexpr Kinds kResultKinds<OneOf<kReturned>> = kReturned;

inline Value to_value(Value value) { return value; }
Value to_value(const std::vector<Array>& arrays);

[[noreturn]] void reject(const Arguments& arguments, size_t parameter, const Mismatch& mismatch);

// The number of positional parameters up to the last one that was given.
size_t positional_count(const Arguments& arguments);

bool has_options(const Arguments& arguments);

template <class T>
[[gnu::noinline]] T read_argument(const Arguments& arguments, size_t parameter) {
  try {
    return read<T>(arguments[parameter]);
  } catch (const Mismatch& mismatch) {
    reject(arguments, parameter, mismatch);
  }
}

// The C++ parameters of a function. If it has keywords, the last type is its options struct.
template <size_t kKeywords, class... Types>
struct Parameters {
  using Tuple = std::tuple<Types...>;
  static constexpr size_t kPositional = sizeof...(Types) - (kKeywords > 0 ? 1 : 0);

  static std::vector<Kinds> kinds() {
    std::vector<Kinds> kinds;
    for_each_type([&]<class T, size_t kIndex> {
      if constexpr (kIndex < kPositional) {
        kinds.push_back(Reader<T>::kKinds);
      } else {
        T options;
        for_each_option(options,
                        [&]<class Member>(Member&) { kinds.push_back(Reader<Member>::kKinds); });
      }
    });
    return kinds;
  }

  [[gnu::noinline]] static Tuple read(const Arguments& arguments) {
    return [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      return Tuple{read_one<Types, kIndices>(arguments)...};
    }(std::index_sequence_for<Types...>());
  }

 private:
  template <class T, size_t kIndex>
  static T read_one(const Arguments& arguments) {
    if constexpr (kIndex < kPositional) {
      return read_argument<T>(arguments, kIndex);
    } else {
      T options;
      size_t parameter = kPositional;
      for_each_option(options, [&]<class Member>(Member& member) {
        if (arguments.given(parameter)) member = read_argument<Member>(arguments, parameter);
        ++parameter;
      });
      return options;
    }
  }

  static void for_each_type(auto visit) {
    [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      (visit.template operator()<Types, kIndices>(), ...);
    }(std::index_sequence_for<Types...>());
  }

  static void for_each_option(auto& options, auto visit) {
    std::apply([&](KeywordsOnly&, auto&... members) { (visit(members), ...); },
               members_of<kKeywords + 1>(options));
  }
};

// Calls `Callable` if it takes these arguments. A struct result has `kResults` members.
template <class Callable, size_t kResults, class... Types>
bool try_call(const Function& function, Value& result, const Types&... values) {
  if constexpr (!std::invocable<Callable, const Types&...>) {
    return false;
  } else {
    if constexpr (std::is_void_v<decltype(Callable()(values...))>) {
      Callable()(values...);
    } else if constexpr (kResults == 0) {
      result = to_value(Callable()(values...));
    } else {
      const auto record = Callable()(values...);
      const auto to_list = [](const auto&... all) { return std::vector<Value>{to_value(all)...}; };
      result =
          Value::list(std::apply(to_list, members_of<kResults>(record)), function.result_names);
    }
    return true;
  }
}

// Calls the shortest form that holds the arguments given, as a C++ caller would write it, so that
// the header's own defaults and overloads are what runs.
template <class Callable, class Parameters, size_t kCount, size_t kResults>
Value call_shortest(const Arguments& arguments, const typename Parameters::Tuple& values) {
  Value result;
  const auto try_with = [&]<size_t... kIndices>(std::index_sequence<kIndices...>,
                                                const auto&... options) {
    return try_call<Callable, kResults>(arguments.function(), result, std::get<kIndices>(values)...,
                                        options...);
  };
  if (positional_count(arguments) <= kCount) {
    const auto leading = std::make_index_sequence<kCount>();
    if (!has_options(arguments) && try_with(leading)) return result;
    if constexpr (Parameters::kPositional < std::tuple_size_v<typename Parameters::Tuple>) {
      if (try_with(leading, std::get<Parameters::kPositional>(values))) return result;
    }
  }
  if constexpr (kCount < Parameters::kPositional) {
    return call_shortest<Callable, Parameters, kCount + 1, kResults>(arguments, values);
  }
  __builtin_unreachable();  // `row` has checked that the longest form exists.
}

}  // namespace weft::detail::registry
